// Shared with rollstate's other packages. Not public: it may change in any release.

export { type Composed, compose, needsSecret } from "./compose.ts";
export * from "./configuration.ts";
export { isOnState, type Sight } from "./due.ts";
export * from "./names.ts";
export * from "./outbox.ts";
export * from "./rehearsal.ts";
export * from "./services/index.ts";
export * from "./subscriptions.ts";
export * from "./template/index.ts";
export * from "./try-out.ts";
export { parseYaml } from "./yaml.ts";
