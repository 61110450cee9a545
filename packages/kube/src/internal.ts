// Shared with rollstate's other packages. Not public: it may change in any release.
export { bodyOf } from "./api/answer.ts";
export { connectWith, namespaceMeantBy } from "./api/client.ts";
export { readList } from "./api/read.ts";
export { watch } from "./api/watch.ts";
export { contextNames, inCluster } from "./auth/kubeconfig.ts";
export { argosLeaseName, istioPrimary, pluginObstacles } from "./drop-in/argo-config.ts";
export { type InstallOptions, installManifests } from "./install/manifests.ts";
export { homeNamespace, leaseTimes } from "./loop/election.ts";
export { createLog } from "./observe/log.ts";
export { builtInProviderNames } from "./providers/index.ts";
