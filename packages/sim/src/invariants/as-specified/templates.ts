// Pods are made from the template that the spec gives, with the metadata of their revision's role.

import type { ReplicaSet } from "@rollstate/core";
import { ANNOTATIONS, LABELS, type PodMetadata, sameJson } from "@rollstate/core/internal";
import { findObject } from "../../cluster/cluster.ts";
import { field, items, labels } from "../../view/fields.ts";
import { templateHolder, templateOf } from "../../view/template.ts";
import type { Revision, View } from "../../view/view.ts";
import { replacedServices } from "../handover.ts";
import type { Breach, WriteEvidence } from "../invariant.ts";
import { blueGreenOf, canaryOf, newestOf, stableOf, strategyOf } from "../terms.ts";
import { ownAffinity } from "./affinity.ts";
import { firstDifference, updatingTo } from "./asked.ts";
import type { IdleContext, PodFacts } from "./idle.ts";

const SORTS = ["labels", "annotations"] as const;
/** With tracked configuration, a template's references to ConfigMaps and Secrets lead to copies. */
const CONFIG_REFERENCE = /^(configMap|secret|imagePullSecrets)/;

type Roles = Partial<Record<Revision["role"], PodMetadata>>;

function rolesOf(view: View): Roles {
  const [canary, blueGreen] = [canaryOf(view), blueGreenOf(view)];
  return {
    stable: canary?.stableMetadata ?? blueGreen?.activeMetadata,
    new: canary?.canaryMetadata ?? blueGreen?.previewMetadata,
  };
}

function askedTemplate(view: View): ReturnType<typeof templateOf> {
  const holder = templateHolder(view);
  return holder && templateOf(holder);
}

/** It is judged as it was sent, since a webhook may change it on its way in. */
export function templateWriteBreach({ before, action }: WriteEvidence): Breach {
  if (action.type !== "CreateReplicaSet") return undefined;
  const { spec, metadata } = before.rollout;
  const tracks = metadata.annotations?.[ANNOTATIONS.trackConfig] ?? metadata.annotations?.[ANNOTATIONS.trackSecrets];
  const sent = (action.object as ReplicaSet).spec;
  const given = askedTemplate(before);
  if (given && !sameJson(ownAffinity(given), ownAffinity(sent.template)))
    return `${action.target.name} was created with other podAntiAffinity or affinity rules than the user wrote`;
  // An undo leaves the controller's own term in the template, and that one is replaced.
  const template = strategyOf(before)?.antiAffinity
    ? { ...given, spec: { ...given?.spec, affinity: undefined } }
    : given;
  const roleKeys = Object.values(rolesOf(before)).flatMap((role) =>
    SORTS.flatMap((sort) => Object.keys(role?.[sort] ?? {})),
  );
  const own = (part: unknown, isLeftOut: (key: string) => boolean): unknown =>
    JSON.parse(JSON.stringify(part ?? null, (key, value) => (isLeftOut(key) ? undefined : value)));
  const asked = {
    selector: spec.selector,
    template: {
      metadata: own(template?.metadata, (key) => key === LABELS.podTemplateHash || roleKeys.includes(key)),
      spec: tracks ? own(template?.spec, (key) => CONFIG_REFERENCE.test(key)) : template?.spec,
    },
  };
  const path = firstDifference(asked, sent);
  return path && `${action.target.name} was created with another spec${path} than the Rollout gives`;
}

function metadataBreach(view: View, roles: Roles, revision: Revision, found: PodFacts["metadata"]): Breach {
  const asked = roles[revision.role];
  const path = firstDifference(asked, found);
  if (path) return `lack their role's ${path.slice(1)}`;
  for (const sort of SORTS) {
    // A ReplicaSet's own labels are those of its template before any role.
    const own = sort === "labels" ? revision.replicaSet.metadata.labels : askedTemplate(view)?.metadata?.annotations;
    for (const [key, value] of Object.values(roles).flatMap((role) => Object.entries(role?.[sort] ?? {}))) {
      const stray = found?.[sort]?.[key] === value && asked?.[sort]?.[key] !== value && own?.[key] !== value;
      if (stray) return `have ${key}: ${value}, which is another role's`;
    }
  }
  return undefined;
}

/** Whether the role's labels would take its pods out of a replaced Service that still has traffic. */
function wouldHide(view: View, role: PodMetadata | undefined): boolean {
  return replacedServices(view).some((name) => {
    const selector = labels(findObject(view.objects, "Service", name), "spec", "selector");
    return Object.entries(role?.labels ?? {}).some(([key, value]) => (selector?.[key] ?? value) !== value);
  });
}

function rolesBreach({ view, podsOf }: IdleContext): Breach {
  const roles = rolesOf(view);
  if ((!roles.stable && !roles.new) || !stableOf(view)) return undefined;
  for (const revision of view.revisions) {
    if (revision.role === "experiment" || revision.size === 0 || wouldHide(view, roles[revision.role])) continue;
    for (const { metadata } of [revision.replicaSet.spec.template, ...podsOf(revision)]) {
      const breach = metadataBreach(view, roles, revision, metadata);
      if (breach) return `the pods of ${revision.name} ${breach}`;
    }
  }
  return undefined;
}

function affinityBreach(view: View): Breach {
  const asked = strategyOf(view)?.antiAffinity;
  const canary = asked && updatingTo(view);
  if (!canary) return undefined;
  const weight = asked.preferredDuringSchedulingIgnoredDuringExecution?.weight;
  const mode = `${weight ? "preferred" : "required"}DuringSchedulingIgnoredDuringExecution`;
  const labelSelector = {
    matchExpressions: [{ key: LABELS.podTemplateHash, operator: "In", values: [stableOf(view)?.hash] }],
  };
  const term = weight ? { weight, podAffinityTerm: { labelSelector } } : { labelSelector };
  const terms = items(field(canary.replicaSet.spec.template, "spec", "affinity", "podAntiAffinity"), mode);
  const found = terms.some((each) => firstDifference(term, each) === undefined);
  return !found && `${canary.name} does not avoid stable's nodes as antiAffinity asks`;
}

export function templateIdleBreach(context: IdleContext): Breach {
  const { view } = context;
  const newest = newestOf(view);
  const [asked, found] = [view.rollout.spec.minReadySeconds ?? 0, newest?.replicaSet.spec.minReadySeconds ?? 0];
  if (newest && found !== asked) return `${newest.name} has minReadySeconds ${found}, and ${asked} is asked for`;
  return rolesBreach(context) || affinityBreach(view);
}
