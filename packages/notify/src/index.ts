// Shared with rollstate's other packages. Not public: it may change in any release.
export * from "./names.ts";
export * from "./services/index.ts";
export * from "./template/index.ts";
