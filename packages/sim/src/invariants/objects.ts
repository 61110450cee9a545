// Safety: one object for each purpose, and hands off the rest.

import type { KubeObject, PodTemplate, ReplicaSet } from "@rollstate/core";
import { ANNOTATIONS, controllerOf, LABELS, sameJson, withPodDefaults } from "@rollstate/core/internal";
import { addressOfObject, findObject } from "../cluster/cluster.ts";
import { items, labels, parsedJson, text } from "../view/fields.ts";
import { templateHolder, templateOf, wantedTemplate } from "../view/template.ts";
import { isOwn, type View } from "../view/view.ts";
import { hasInjectedTerm, ownAffinity } from "./as-specified/affinity.ts";
import { beginsAttempt, purposeOf, resultOf, startedTrial } from "./history.ts";
import type { Breach, BuiltInInvariant, WriteEvidence } from "./invariant.ts";
import { CREATES_ANOTHER } from "./premises.ts";
import { isPromoted, strategyOf, targetAmong } from "./terms.ts";

/** A ReplicaSet's template, without what the controller adds to it. */
function bareTemplate({ metadata, spec: { template } }: ReplicaSet): PodTemplate {
  const added = parsedJson(metadata.annotations?.[ANNOTATIONS.ephemeralMetadata]);
  const given = (part: "labels" | "annotations"): Record<string, string> => {
    const isGiven = (key: string): boolean => key !== LABELS.podTemplateHash && !labels(added, part)?.[key];
    return Object.fromEntries(Object.entries(template.metadata?.[part] ?? {}).filter(([key]) => isGiven(key)));
  };
  const spec = { ...template.spec, affinity: ownAffinity(template) };
  return { metadata: { labels: given("labels"), annotations: given("annotations") }, spec };
}

function twinBreach({ action, after, history, asDecided }: WriteEvidence): Breach {
  // No Service can pin an adopted ReplicaSet that has no hash label, so it cannot stand for a revision.
  const own = after.revisions.filter((revision) => isOwn(revision) && revision.hash !== "");
  const created = own.find(({ name }) => name === action.target.name);
  if (action.type !== "CreateReplicaSet" || !created) return undefined;
  // A role may be hiding a label that the user's template has of its own.
  const holder = templateHolder(after);
  const { labels = {}, annotations = {} } = (holder && templateOf(holder)?.metadata) ?? {};
  const template = { ...bareTemplate(created.replicaSet), metadata: { labels, annotations } };
  // The same goes for the other one, whose own labels only its origin shows.
  const hidesLabel = (name: string): boolean =>
    Object.keys(history.origins.get(name)?.metadata?.labels ?? {}).some((key) => !(key in labels));
  // What a webhook will make of a template cannot be known, so there it counts only what each one was made from.
  const sent = withPodDefaults((action.object as ReplicaSet).spec.template);
  const mutated = !sameJson(sent.spec, created.replicaSet.spec.template.spec);
  const asked = withPodDefaults(wantedTemplate(after) ?? {});
  // Without `antiAffinity`, a term that an undo has left in the template is as good as the user's own.
  if (hasInjectedTerm(asked) && !strategyOf(after)?.antiAffinity) return undefined;
  const couldTell = (name: string): boolean =>
    !mutated || sameJson(withPodDefaults(history.origins.get(name) ?? asked), asked);
  const twin = own.find(
    (other) =>
      other !== created &&
      // A webhook may have changed it since, at an earlier write of this very pass.
      [other.replicaSet, asDecided(other.replicaSet)].every((each) => sameJson(bareTemplate(each), template)) &&
      !hidesLabel(other.name) &&
      couldTell(other.name),
  );
  return twin && `${created.name} was created although ${twin.name} has the same template`;
}

/** A step's Experiment and its AnalysisRun have the same name, and an edit may turn one step into the other. */
export function isNamedInStatus({ rollout: { status } }: View, kind: string, name: string): boolean {
  const { canary, blueGreen } = status ?? {};
  if (kind !== "AnalysisRun") return kind === "Experiment" && canary?.currentExperiment === name;
  return [
    canary?.currentStepAnalysisRunStatus,
    canary?.currentBackgroundAnalysisRunStatus,
    blueGreen?.prePromotionAnalysisRunStatus,
    blueGreen?.postPromotionAnalysisRunStatus,
  ].some((run) => run?.name === name);
}

function startBreach(context: WriteEvidence): Breach {
  const { before, history } = context;
  const trial = startedTrial(context);
  if (!trial) return undefined;
  const { kind, metadata } = trial;
  if (!isNamedInStatus(before, kind, metadata.name))
    return `${kind} ${metadata.name} was created before status named it`;
  const purpose = purposeOf(trial, history);
  const earlier = history.attempt.trials.findLast((each) => each.purpose === purpose);
  // A run that someone else stopped or deleted proves nothing, and a person may ask again after Inconclusive.
  const replaceable = !earlier || earlier.lost || earlier.result === "Inconclusive" || earlier.result === "Cancelled";
  return !replaceable && `${kind} ${metadata.name} was started although ${earlier.name} is for the same step`;
}

function forgettingBreach({ before, after, action, history }: WriteEvidence): Breach {
  if (action.target.kind !== "Rollout" || before.step !== after.step || beginsAttempt(before, after)) return undefined;
  if (after.aborted || isPromoted(after) || history.attempt.fullyPromoted) return undefined;

  const forgotten = history.attempt.trials.find(({ kind, name, purpose }) => {
    const lives = ["Pending", "Running"].includes(resultOf(findObject(before.objects, kind, name)));
    return (
      purpose === `Step ${after.step}` &&
      lives &&
      isNamedInStatus(before, kind, name) &&
      !isNamedInStatus(after, kind, name)
    );
  });
  return forgotten && `status no longer names ${forgotten.kind} ${forgotten.name}, which is still running`;
}

function descendsFrom(object: KubeObject, ancestor: KubeObject, objects: readonly KubeObject[]): boolean {
  const uid = controllerOf(object)?.uid;
  if (uid === undefined || uid === ancestor.metadata.uid) return uid !== undefined;
  const parent = objects.find(({ metadata }) => metadata.uid === uid);
  return parent !== undefined && descendsFrom(parent, ancestor, objects);
}

/** Kinds that a Rollout reaches only by owning or naming them. Router objects may be found through one another. */
const DIRECT_KINDS = [
  "Service",
  "Deployment",
  "ConfigMap",
  "Secret",
  "ReplicaSet",
  "Pod",
  "Experiment",
  "AnalysisRun",
  "Job",
];

function trespassBreach({ before, action, subject, history }: WriteEvidence): Breach {
  const { kind, name } = action.target;
  const object = targetAmong(before.objects, action);
  if (!object || object.metadata.uid === subject.metadata.uid || descendsFrom(object, subject, before.objects)) {
    return undefined;
  }
  const { annotations } = object.metadata;
  const isCopy = annotations?.[ANNOTATIONS.copyOf] !== undefined;
  const wasOurs =
    (kind === "Experiment" || kind === "AnalysisRun") &&
    history.written.has(addressOfObject(object)) &&
    name.startsWith(`${subject.metadata.name}-`);
  const uid = kind === "Pod" ? controllerOf(object)?.uid : object.metadata.uid;
  const isAdoptable = before.orphans.some(({ replicaSet }) => replicaSet.metadata.uid === uid);
  const isFree = isAdoptable || (!controllerOf(object) && (isCopy || wasOurs || !DIRECT_KINDS.includes(kind)));
  const wasBorrowed = kind === "Deployment" && history.written.has(addressOfObject(object));
  const isNamed = (): boolean => {
    // What it used to name stays its own until that has been handed over.
    const named = [before.routing.wirings.map(({ strategy }) => strategy), before.rollout.spec.workloadRef];
    const references = JSON.stringify(named, (key, value) => (key === "steps" ? undefined : value));
    return references.includes(JSON.stringify(name));
  };
  // Its mark shows that it named the Service once, perhaps under another controller.
  const isMarked = kind === "Service" && annotations?.[ANNOTATIONS.managedBy] === subject.metadata.name;
  const allowed = subject.kind === "Rollout" && (isFree || isMarked || wasBorrowed || isNamed());
  return !allowed && `${subject.kind} ${subject.metadata.name} wrote ${kind} ${name}, which it neither owns nor names`;
}

/** An Experiment that gives up over a name which its predecessor is about to free. */
function impatienceBreach({ before, action, subject }: WriteEvidence): Breach {
  if (subject.kind !== "Experiment" || action.type !== "UpdateStatus" || before.deleted) return undefined;
  if (text(action.status, "phase") !== "Error" || text(subject, "status", "phase") === "Error") return undefined;
  const held = items(subject, "spec", "templates")
    .map((template) => findObject(before.objects, "Service", text(template, "service", "name")))
    .find((service) => {
      const owner = service && controllerOf(service);
      // Another Rollout's Experiment may hold the name for as long as it likes.
      const isAnothers = before.others.some(({ objects, rollout }) =>
        objects.some((each) => each.metadata.uid === owner?.uid && controllerOf(each)?.uid === rollout.metadata.uid),
      );
      return owner?.kind === "Experiment" && owner.uid !== subject.metadata.uid && !isAnothers;
    });
  const lacksTemplate = /AnalysisTemplate ".+" not found/.test(text(action.status, "message") ?? "");
  return (
    held &&
    !lacksTemplate &&
    `${subject.metadata.name} went to Error instead of waiting for the Service ${held.metadata.name}`
  );
}

export const oneObjectPerPurpose: BuiltInInvariant = {
  id: "one-object-per-purpose",
  premise: CREATES_ANOTHER,
  afterWrite: (context) =>
    twinBreach(context) ||
    startBreach(context) ||
    forgettingBreach(context) ||
    trespassBreach(context) ||
    impatienceBreach(context),
};
