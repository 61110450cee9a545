// Shared with rollstate's other packages. Not public: it may change in any release.
export { type Assessment, assess } from "./behaviour/assess.ts";
export { FIGURE_TITLES, formatFigure } from "./behaviour/figures.ts";
export { type Job, withoutSecrets } from "./behaviour/job.ts";
export { companyAmong, manifestsBeside } from "./behaviour/parties.ts";
export { simulatorOptions } from "./behaviour/simulator.ts";
export { type Plan, planCheck } from "./check.ts";
export { matchesAnyPath } from "./config/scope.ts";
export { groupBy } from "./group-by.ts";
export { headline } from "./headline.ts";
export { diagnoseRefusal, identityOf, type ResolvedApplication } from "./manifests/application.ts";
export { inReadingOrder, isError } from "./manifests/diagnostic.ts";
export { isKustomization } from "./manifests/kustomize.ts";
export { candidatesOf } from "./manifests/manifest.ts";
export { type Input, readDump, readInput } from "./manifests/read.ts";
export { relevanceOf } from "./manifests/recognise.ts";
export { type Play, readScenario } from "./manifests/scenario.ts";
export type { Rendered, Target } from "./manifests/target.ts";
export { decode } from "./manifests/text/decode.ts";
export {
  type Document,
  type Documents,
  type ParseMemo,
  quotableIn,
  readDocuments,
} from "./manifests/text/documents.ts";
export { LIMITS } from "./manifests/text/limits.ts";
export { resolvePlain } from "./manifests/text/scalars.ts";
export { childrenOf, valueAt, without } from "./manifests/values.ts";
export { notifiersAmong } from "./notifications/notifiers.ts";
export { sceneOf } from "./notifications/rehearsal.ts";
export type { AssessOptions, PlanOptions } from "./options.ts";
export { titleOf } from "./reports/report.ts";
export { isBlocking } from "./rules/input.ts";
export { unknownPluginsOf } from "./rules/plugins.ts";
export { pluginsFault } from "./user-code.ts";
