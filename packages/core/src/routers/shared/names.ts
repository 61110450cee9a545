import { groupKind, type Kind, type ObjectRef, refTo } from "../../resources/kinds.ts";
import type { RouterContext } from "../router.ts";

const NAME_LENGTH_MAX = 253;
const SUFFIX = "-canary";

/** The name that Argo gives the canary's copy of an object. */
export function canaryName(base: string): string {
  return base.slice(0, NAME_LENGTH_MAX - SUFFIX.length) + SUFFIX;
}

/** An object by name, beside the Rollout unless told otherwise, in the version that the cluster serves. */
export function servedRef(context: RouterContext, kind: Kind, name: string, namespace?: string): ObjectRef {
  const apiVersion = context.snapshot.feedback.servedVersions?.[groupKind(kind)];
  return refTo(apiVersion ? { apiVersion, kind: kind.kind } : kind, namespace || context.namespace, name);
}
