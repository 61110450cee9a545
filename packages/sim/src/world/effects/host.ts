// What events do to a host's object. A person edits that object, and the Rollout follows from the host's `spec`.
import type { Host, KubeObject, Rollout } from "@rollstate/core";
import {
  builtInRouters,
  formatProblems,
  formatTime,
  isKind,
  isKubeObject,
  isRecord,
  KINDS,
  PluginError,
  sameJson,
  specOf,
  specProblems,
} from "@rollstate/core/internal";
import mergePatch from "tiny-merge-patch";
import { mergePatchTo } from "../../cluster/merge-patch.ts";
import { RECONCILES } from "../../invariants/reconciles.ts";
import { type ScenarioEvent, verbOf } from "../../scenario/scenario.ts";
import { answersTo } from "../../scenario/which.ts";
import { field } from "../../view/fields.ts";
import { wantedImage } from "../../view/template.ts";
import { rolloutAmong } from "../../view/view.ts";
import { askedOf, editOf, fault, manifestFor, storedFor } from "../hosting.ts";
import { halt, presentView, type Session } from "../world.ts";
import { type Failure, merging, request } from "./effect.ts";

/** The host's edit that each of these events needs. */
export const EDITS = {
  deploy: "deploy",
  undo: "deploy",
  scale: "scale",
  load: "scale",
  pause: "pause",
  restart: "restart",
} as const;

/** The event with another kind in place of one, wherever it names objects by kind. */
export function renamedIn(event: ScenarioEvent, from: string, to: string): ScenarioEvent {
  const verb = verbOf(event);
  const value = field(event, verb);
  const isWhich = isRecord(value) && value.kind === from && !("metadata" in value);
  return isWhich ? { ...event, [verb]: { ...value, kind: to } } : event;
}

function store(session: Session, host: Host, rollout: Rollout, object: KubeObject): Failure {
  const stored = storedFor(host, object) as Rollout;
  const { selector } = rollout.spec;
  if (selector && !sameJson(selector, stored.spec.selector))
    throw fault(host, "gives another selector after this edit, and a Rollout's selector must never change");
  const { labels, annotations } = storedFor(host, manifestFor(host, rollout)).metadata;
  const metadata = { labels: stored.metadata.labels ?? {}, annotations: stored.metadata.annotations };
  const before = { metadata: { labels, annotations }, spec: rollout.spec };
  return request(session, "kubectl-patch", merging(rollout, mergePatchTo({ metadata, spec: stored.spec }, before)));
}

/** A host may bound the size, so one scale that changes nothing is no fault. */
function ignoresScale(host: Host, object: KubeObject): boolean {
  const { replicas = 1 } = specOf(host, object);
  const sizeAfter = (size: number): unknown => specOf(host, editOf(host, object, "scale", size) ?? object).replicas;
  return [replicas + 1, 2 * replicas, Math.max(0, replicas - 1)].every((size) => sizeAfter(size) === replicas);
}

function edit(
  session: Session,
  host: Host,
  rollout: Rollout,
  name: (typeof EDITS)[keyof typeof EDITS],
  value: string | number | boolean,
): Failure {
  const object = editOf(host, askedOf(host, rollout), name, value);
  if (!object) throw fault(host, `needs edits.${name} for this event`);
  const edited = storedFor(host, object) as Rollout;
  const image = wantedImage({ rollout: edited, objects: [] });
  if (name === "deploy" && image !== value)
    throw fault(host, `gives the image "${image}" after edits.deploy to "${value}"`);
  const { replicas, paused, restartAt } = edited.spec;
  if (name === "scale" && replicas !== value && replicas === rollout.spec.replicas && ignoresScale(host, object))
    throw fault(host, `gives ${replicas} replicas whatever edits.scale is given`);
  if (name === "pause" && value && !paused) throw fault(host, "does not give `paused` after edits.pause");
  if (name === "restart" && !restartAt) throw fault(host, "gives no `restartAt` after edits.restart");
  const routers = [...builtInRouters, ...session.setup.routers];
  const [before = [], after = []] = [rollout, edited].map((each) => specProblems(each, { routers }));
  const added = after.filter((problem) => !before.some(({ path }) => sameJson(path, problem.path)));
  if (added.length > 0)
    throw fault(host, `gives an invalid spec after edits.${name} to ${value}: ${formatProblems(added)}`);
  return store(session, host, rollout, object);
}

function previousImage(session: Session): string | undefined {
  const numbered = presentView(session).revisions.filter(({ number }) => number !== undefined);
  return numbered.toSorted((a, b) => (b.number ?? 0) - (a.number ?? 0))[1]?.image;
}

type Effect = (event: ScenarioEvent) => Failure;

function carryOut(session: Session, host: Host, given: ScenarioEvent, plainly: Effect): Failure {
  const event = renamedIn(given, host.kind, KINDS.rollout.kind);
  const rollout = rolloutAmong([...session.world.cluster.objects.values()]);
  const change = (name: Parameters<typeof edit>[3], value: string | number | boolean): Failure =>
    rollout ? edit(session, host, rollout, name, value) : `there is no ${host.kind}`;
  // With a workloadRef, the template is that workload's own.
  const ownsTemplate = !presentView(session).rollout.spec.workloadRef;
  if ("deploy" in event && ownsTemplate) return change("deploy", event.deploy);
  if ("undo" in event && ownsTemplate) {
    const image = previousImage(session);
    return image === undefined ? "there is no earlier revision" : change("deploy", image);
  }
  if ("scale" in event) return change("scale", event.scale);
  if ("pause" in event) return change("pause", event.pause);
  if ("restart" in event) return change("restart", formatTime(session.world.cluster.nowMs));
  if ("promote" in event && rollout?.spec.paused) {
    // The host may keep it paused, whatever a promotion asks.
    const object = askedOf(host, rollout);
    return (
      plainly(event) ??
      store(session, host, presentView(session).rollout, editOf(host, object, "pause", false) ?? object)
    );
  }
  if ("strategy" in event) throw fault(host, `chooses the strategy: patch the ${host.kind} instead`);
  if ("patch" in given && given.patch.kind === KINDS.rollout.kind)
    throw fault(host, `has no Rollout: patch the ${host.kind}`);
  if ("patch" in event && rollout && answersTo(event.patch, rollout)) {
    const patched: unknown = mergePatch(askedOf(host, rollout), event.patch.merge);
    return isKubeObject(patched) ? store(session, host, rollout, patched) : "the patch leaves no object";
  }
  if ("restore" in event && event.restore.kind === KINDS.rollout.kind) {
    const deleted = rolloutAmong(session.world.deleted);
    return plainly(event) ?? (deleted && store(session, host, presentView(session).rollout, askedOf(host, deleted)));
  }
  if ("create" in event) return plainly({ create: storedFor(host, event.create) });
  if (!("apply" in event)) return plainly(event);
  if (!rollout || !isKind(event.apply, host)) return plainly({ apply: storedFor(host, event.apply) });
  if (event.apply.metadata.name !== rollout.metadata.name) throw fault(host, "is simulated with one object only");
  return store(session, host, rollout, event.apply) ?? plainly({ apply: storedFor(host, event.apply) });
}

/** A host that fails, or cannot make the edit, ends the run as a violation. */
export function hostedEffect(session: Session, host: Host, event: ScenarioEvent, plainly: Effect): Failure {
  try {
    return carryOut(session, host, event, plainly);
  } catch (error) {
    if (!(error instanceof PluginError)) throw error;
    halt(session, RECONCILES, `${verbOf(event)}: ${error.message}`);
    return error.message;
  }
}
