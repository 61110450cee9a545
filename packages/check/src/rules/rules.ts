import type { RuleInfo } from "../findings/finding.ts";
import { NOTIFICATION_RULES } from "../notifications/rules.ts";
import { analysisBeforeData, analysisCannotFail, analysisEmptyData, analysisWrongType } from "./analysis.ts";
import { ARGO_RULES } from "./argo.ts";
import { configNotRolledBack, generatedNameNotFollowed } from "./configuration.ts";
import { experimentPodsSelected, experimentTooShort } from "./experiments.ts";
import { INPUT_RULES } from "./input.ts";
import { ORDER_RULES } from "./order.ts";
import { OVERSIGHT_RULES } from "./oversight.ts";
import { analysisCannotMeasure } from "./provider-fields.ts";
import { annotationIgnored, fieldTooNew } from "./releases.ts";
import type { Rule } from "./rule.ts";
import {
  autoscalerMissesRollout,
  maxSurgeIgnored,
  minPodsAboveReplicas,
  replicasWithAutoscaler,
  routeBeforePods,
  weightUnreachable,
} from "./scaling.ts";
import { SHARING_UNCHECKED, UNSAFE_SHARING } from "./sharing.ts";
import { routerIgnores } from "./traffic/routers.ts";
import { servicePortsDiffer, trafficAroundRouter } from "./traffic/services.ts";

export const UNWISE_RULES: readonly Rule[] = [
  analysisCannotFail,
  analysisEmptyData,
  analysisBeforeData,
  analysisWrongType,
  analysisCannotMeasure,
  trafficAroundRouter,
  servicePortsDiffer,
  routerIgnores,
  weightUnreachable,
  maxSurgeIgnored,
  minPodsAboveReplicas,
  replicasWithAutoscaler,
  autoscalerMissesRollout,
  routeBeforePods,
  experimentTooShort,
  experimentPodsSelected,
  configNotRolledBack,
  generatedNameNotFollowed,
  ...ORDER_RULES,
  fieldTooNew,
  annotationIgnored,
  ...ARGO_RULES,
];

/** Every rule whose level the config can set. */
export const RULES: readonly RuleInfo[] = [
  ...INPUT_RULES,
  ...OVERSIGHT_RULES,
  ...UNWISE_RULES,
  ...NOTIFICATION_RULES,
  UNSAFE_SHARING,
  SHARING_UNCHECKED,
];
