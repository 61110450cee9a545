import { formatTime } from "../support/time.ts";
import type { Condition } from "./common.ts";

export interface Claim extends Pick<Condition, "type" | "status" | "reason" | "message"> {
  /** Stamp it anew although nothing else changed. */
  readonly refresh?: boolean;
}

/** Sets each claim and drops each type in `withdrawn`. A condition that changes moves to the end. */
export function withClaims(
  conditions: readonly Condition[],
  claims: readonly Claim[],
  { withdrawn, nowMs }: { withdrawn: readonly string[]; nowMs: number },
): Condition[] {
  let result = conditions.filter(
    ({ type }) => !withdrawn.includes(type) || claims.some((claim) => claim.type === type),
  );
  for (const { refresh, ...claim } of claims) {
    const old = result.find(({ type }) => type === claim.type);
    const same = old?.status === claim.status && old.reason === claim.reason && old.message === claim.message;
    if (same && (!refresh || old.lastUpdateTime === formatTime(nowMs))) continue;
    const lastUpdateTime = formatTime(nowMs);
    const lastTransitionTime = old?.status === claim.status ? old.lastTransitionTime : lastUpdateTime;
    result = [...result.filter((other) => other !== old), { lastUpdateTime, lastTransitionTime, ...claim }];
  }
  return result;
}
