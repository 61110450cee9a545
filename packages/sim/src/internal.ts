// Shared with rollstate's other packages. Not public: it may change in any release.

export { EPOCH_MS } from "./cluster/cluster.ts";
export { NEVER_PROMOTED } from "./explore/explore.ts";
export { RECONCILES } from "./invariants/reconciles.ts";
export { approvalFor } from "./scenario/approval.ts";
export { type Branch, branchOf, Halted, type Sighting } from "./scenario/branch.ts";
export { nextImage } from "./scenario/story.ts";
export { isRestored, strictly } from "./temporal/now.ts";
export { follow, type Step, type Trail } from "./temporal/trail.ts";
export { wantedImage } from "./view/template.ts";
export type { View } from "./view/view.ts";
