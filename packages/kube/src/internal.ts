// Shared with rollstate's other packages. Not public: it may change in any release.
export { bodyOf } from "./api/answer.ts";
export { readList } from "./api/read.ts";
export { watch } from "./api/watch.ts";
export { contextNames } from "./auth/kubeconfig.ts";
export { type InstallOptions, installManifests } from "./install/manifests.ts";
export { createLog } from "./observe/log.ts";
export { builtInProviderNames } from "./providers/index.ts";
