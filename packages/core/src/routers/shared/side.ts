/** Blue-green's active Service is its stable side, and its preview Service the canary side. */
export type Side = "stable" | "canary";

export const SIDES: readonly Side[] = ["stable", "canary"];
