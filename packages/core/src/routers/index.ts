export { builtInRouters, ROUTER_KINDS, type RouterKind } from "./built-in.ts";
export { type ConfiguredRouter, confinedTo, entriesOf, objectsOf, routersOf } from "./configured.ts";
export {
  namesWiring,
  nextRecord,
  recordedNeeds,
  recordOf,
  type Strategy,
  type StrategyRecord,
  trafficNeeds,
  type Wiring,
  wiredAs,
} from "./record.ts";
export { CLAIMABLE_KINDS, isClaimable, isClaimed, release, releaseNeeds } from "./release/index.ts";
export { lackedLabel, type NamedService, servicesNamedBy } from "./services.ts";
export { claimsOn, ourClaim } from "./shared/claim.ts";
export { SIDES, type Side } from "./shared/side.ts";
export { stateOf } from "./state.ts";
