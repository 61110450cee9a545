// Safety: writes are valid, leave others' work alone, and say only what is so.

import { controllerOf, isRecord, LABELS, sameJson } from "@rollstate/core/internal";
import { findObject } from "../cluster/cluster.ts";
import { sumOf } from "../cluster/maps.ts";
import { field, items, text } from "../view/fields.ts";
import { othersFields } from "../view/routers/own-fields.ts";
import { wantedImage } from "../view/template.ts";
import type { Entry, Split, View } from "../view/view.ts";
import { idOf, names } from "../view/wiring.ts";
import { abandonBreach, divertsAgainBreach, routeNamed } from "./handover.ts";
import { beginsAttempt, startsOver } from "./history.ts";
import { followsAbort } from "./holds/order.ts";
import type { Breach, BuiltInInvariant, WriteEvidence } from "./invariant.ts";
import { CLAIMS_OR_EDITS } from "./premises.ts";
import {
  deadlineSeconds,
  enoughOf,
  inRollbackWindow,
  isPromoted,
  newestOf,
  saysInvalid,
  stepsOf,
  targetAmong,
  totalWeight,
} from "./terms.ts";

/** The totals that a router may be given besides the Rollout's own. */
function isOtherTotal(view: View, { name, entries }: Split, total: number): boolean {
  const own = totalWeight(view);
  // NGINX takes no total below 100, so a smaller one is multiplied up.
  if (name.startsWith("Ingress ") && total === own * Math.ceil(100 / own)) return true;
  // Other people's destinations that leave no room stand beside ours.
  const isForeign = (entry: Entry): boolean =>
    !names(view.routing.present, idOf("Service", entry.name)) &&
    !view.revisions.some((each) => entry.workloads.includes(each.name));
  const foreign = Math.round(total * sumOf(entries.filter(isForeign), ({ share }) => share));
  return foreign >= own && total === foreign + own;
}

function weightsBreach({ before, after }: WriteEvidence): Breach {
  for (const split of [...after.splits, ...after.unnamed]) {
    const { name, weights } = split;
    const was = routeNamed(before, name)?.weights ?? [];
    if (sameJson(was, weights)) continue;
    const total = sumOf(weights, (weight) => weight);
    const addsUp =
      total === totalWeight(after) || total === sumOf(was, (weight) => weight) || isOtherTotal(after, split, total);
    const whole = weights.every((weight) => Number.isInteger(weight) && weight >= 0);
    // The total that an unnamed route should have went with its part of the spec.
    if (!whole || (!addsUp && after.splits.includes(split)))
      return `${name} was given the weights ${weights.join(", ")}`;
  }
  return undefined;
}

/** A route that the controller copies from the user's must take no other requests, and deliver them the same way. */
function copyBreach({ before, after }: WriteEvidence): Breach {
  const flawed = [...after.headerRoutes, ...after.splits].find(
    ({ name, flaw }) => flaw !== undefined && flaw !== routeNamed(before, name)?.flaw,
  );
  return flawed && `${flawed.name} ${flawed.flaw}`;
}

/** The fields of a manifest that are the controller's to change. */
const OURS = new RegExp(
  `^(weight|replicas|status|${LABELS.podTemplateHash}|rollstate/claims|.*/managed-(alb-.*|by-rollouts)|.*/actions\\..*)$`,
);
/** In what a user's router writes, its own fields are told by how they behave. */
const BY_NO_NAME = /^status$/;

/** The path of a value in `given` that `was` still held and `is` lacks. A list's items may move. */
export function lostField(given: unknown, was: unknown, is: unknown, ours = BY_NO_NAME): string | undefined {
  if (was === is) return undefined;
  if (Array.isArray(given)) {
    const holds = (list: unknown, item: unknown): boolean =>
      Array.isArray(list) && list.some((candidate) => lostField(item, item, candidate, ours) === undefined);
    const index = given.findIndex((item) => holds(was, item) && !holds(is, item));
    return index < 0 ? undefined : `[${index}]`;
  }
  if (!isRecord(given)) return given !== null && given === was ? "" : undefined;
  for (const key in given) {
    const [before, after] = [was, is].map((value) => (isRecord(value) ? value[key] : undefined));
    const path = before === after || ours.test(key) ? undefined : lostField(given[key], before, after, ours);
    if (path !== undefined) return `.${key}${path}`;
  }
  return undefined;
}

function fieldsBreach({ before, after, action, manifests }: WriteEvidence): Breach {
  const { kind, name } = action.target;
  const manifest = targetAmong(manifests, action);
  if (!manifest || action.type === "UpdateStatus") return undefined;
  const [was, is] = [targetAmong(before.objects, action), targetAmong(after.objects, action)];
  // An adopted object may be deleted like any other of its owner's.
  if (!is && was && controllerOf(was)?.uid === before.rollout.metadata.uid) return undefined;
  const { named, unnamed } = before.routing;
  const routers = new Set([...named, ...unnamed.map(({ route }) => route)].flatMap(({ readBy }) => readBy ?? []));
  const others = was && othersFields([...routers], action.type, manifest, was);
  const path = others ? lostField(others, was, is) : lostField(manifest, was, is, OURS);
  return path && `${path.slice(1)} of ${kind} ${name} was lost, which is not the controller's`;
}

const pauseCount = ({ rollout }: View): number =>
  rollout.status?.pauseConditions?.filter(({ reason }) => !reason.startsWith("Inconclusive")).length ?? 0;

function commandBreach({ before, after, history }: WriteEvidence): Breach {
  const [was, is] = [before.rollout.status, after.rollout.status];

  // Before a first deploy, as after a promotion, there is no update for a command to apply to.
  if (startsOver(before, after) || isPromoted(after) || !is?.stableRS || inRollbackWindow(before)) return undefined;
  if (before.aborted && !after.aborted && !was?.promoteFull) return "the abort was overwritten";
  if (after.aborted || beginsAttempt(before, after)) return undefined;
  if (was?.promoteFull && !is?.promoteFull) return "the full promotion was overwritten";
  if ((after.step ?? Infinity) < Math.min(before.step ?? 0, after.stepCount)) {
    return `the step went back from ${before.step} to ${after.step}`;
  }
  const pausesAgain = history.attempt.approved && before.step === after.step && pauseCount(after) > pauseCount(before);
  return pausesAgain && "the pause that a person cleared came back";
}

function healthyBreach(view: View): Breach {
  const newest = newestOf(view);
  if (!isPromoted(view)) return "the update is not finished";
  if (!newest) return view.replicas > 0 && "it has no ReplicaSet";
  if (newest.image !== wantedImage(view)) return `it runs ${newest.image}`;
  return newest.ready < enoughOf(view, view.replicas) && `${newest.ready} of ${view.replicas} pods are ready`;
}

function claimBreach({ before, after, history, nowMs, subject }: WriteEvidence): Breach {
  const { spec, status } = after.rollout;
  const unhealthy = after.phase === "Healthy" && before.phase !== "Healthy" && healthyBreach(after);
  if (unhealthy) return `the phase became Healthy although ${unhealthy}`;
  const overdue = nowMs + 1000 > history.attempt.sinceMs + deadlineSeconds(after) * 1000;
  if (after.aborted && !before.aborted) {
    const failed = history.attempt.trials.some(({ result }) => result === "Failed" || result === "Error");
    const pluginFailed = status?.canary?.stepPluginStatuses?.some(
      ({ operation, phase }) => operation === "Run" && phase === "Failed",
    );
    // Only the reconciler can tell that a revision does not fit an experiment, as when it has no port for an arm.
    const unfit = stepsOf(after).some((step) => step?.experiment) && after.message.includes("cannot be made");
    const caused =
      failed || pluginFailed || unfit || followsAbort(before, subject) || (overdue && spec.progressDeadlineAbort);
    return !caused && "it was aborted, and nothing had failed";
  }
  const degrades = after.phase === "Degraded" && before.phase !== "Degraded";
  return degrades && !after.aborted && !saysInvalid(after) && !overdue && "the phase became Degraded with no cause";
}

/** A Job's result is no measurement, and whether a value passes is the evaluator's to say. */
function measurementBreach({ before, after, action, measurements }: WriteEvidence): Breach {
  const [was, is] = [before, after].map(({ objects }) => findObject(objects, "AnalysisRun", action.target.name));
  const asked = items(is, "spec", "metrics").filter((metric) => !field(metric, "provider", "job"));
  const successes = (run: unknown): number =>
    sumOf(items(run, "status", "metricResults"), (result) =>
      asked.some((metric) => text(metric, "name") === text(result, "name"))
        ? Number(field(result, "successful") ?? 0)
        : 0,
    );
  const possible = measurements.filter(
    (each) => each.kind === "value" || (each.kind === "verdict" && each.verdict === "Successful"),
  );
  return (
    successes(is) - successes(was) > possible.length && `${action.target.name} counted a success that was not measured`
  );
}

export const validAndTrue: BuiltInInvariant = {
  id: "valid-and-true",
  premise: CLAIMS_OR_EDITS,
  afterWrite(context) {
    const { type, target } = context.action;
    if (type === "UpdateStatus" && target.kind === "AnalysisRun") return measurementBreach(context);
    if (type === "UpdateStatus") return target.kind === "Rollout" && (commandBreach(context) || claimBreach(context));
    return (
      weightsBreach(context) ||
      copyBreach(context) ||
      fieldsBreach(context) ||
      abandonBreach(context) ||
      divertsAgainBreach(context)
    );
  },
  afterRejection({ action: { type, target }, message, overtaken, refused }) {
    if (overtaken && !refused) return undefined;
    const cause = refused ? message : "it conflicts with what the controller knew, or had written itself";
    return `${type} of ${target.kind} ${target.name} was turned down: ${cause}`;
  },
};
