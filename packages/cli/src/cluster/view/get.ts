import type { Experiment, Kind, KubeObject, Rollout } from "@rollstate/core";
import { isKind, KINDS, keyOf, namespaceOf, refOf, stepJobNeeds, workloadRefOf } from "@rollstate/core/internal";
import type { Client } from "@rollstate/kube";
import { type Paint, paintFor } from "../../terminal/style.ts";
import type { KindName } from "../kinds.ts";
import { type RolloutFlags, readExisting, withClient } from "../rollout.ts";
import { standingOf } from "../standing.ts";
import { familyOf } from "./family.ts";
import { endOfWatch, type Frame, screenOn } from "./screen.ts";
import { follow, objectsIn, readOnce, type Seen, type Target } from "./seen.ts";
import { experimentFields, type Field, rolloutFields } from "./summary.ts";
import { painted, tableLines } from "./table.ts";
import { experimentNode, rolloutNode, treeRows } from "./tree.ts";

export interface GetFlags extends RolloutFlags {
  readonly watch?: boolean;
  readonly timeoutSeconds?: number;
  readonly color: boolean;
}

const LABEL_WIDTH = 17;
const REDRAW_MS = 200;
/** Ages count in seconds. */
const TICK_MS = 1000;

function targetsOf(root: KubeObject): Target[] {
  const within = (kinds: readonly Kind[]): Target[] =>
    kinds.map(({ apiVersion, kind }) => ({ apiVersion, kind, namespace: namespaceOf(root) }));
  const shared = within([KINDS.replicaSet, KINDS.pod, KINDS.analysisRun]);
  if (!isKind(root, KINDS.rollout)) return shared;
  const workload = workloadRefOf(root as Rollout);
  return [
    ...shared,
    ...within([KINDS.experiment, ...stepJobNeeds(root as Rollout)]),
    ...(workload?.name ? [workload] : []),
  ];
}

/** One line for each cause, as an API server that is down fails every kind alike. */
function gapLines(collections: readonly Seen[], paint: Paint): string[] {
  const gaps = new Map<string, string[]>();
  for (const { target, objects, failure } of collections) {
    if (failure === undefined) continue;
    const gap = `${objects ? "may be out of date" : "could not be read"}: ${failure}`;
    gaps.set(gap, [...(gaps.get(gap) ?? []), target.name ? `${target.kind} ${target.name}` : `${target.kind}s`]);
  }
  return [...gaps].map(([gap, what]) => paint("yellow", `warning: ${what.join(", ")} ${gap}`));
}

/** `own` holds the root alone. What is missing is said above the tree, which a short terminal cuts. */
function frameOf(root: KubeObject, own: Seen, others: readonly Seen[], paint: Paint): Frame {
  const family = familyOf(others);
  const [workload] = objectsIn(others.find(({ target }) => target.name));
  const standing = isKind(root, KINDS.rollout) ? standingOf(root as Rollout, workload) : undefined;
  const fields = standing
    ? rolloutFields(family, root as Rollout, standing)
    : experimentFields(family, root as Experiment);
  const lineOf = ([label, value]: Field): string => (label.padEnd(LABEL_WIDTH) + painted(value, paint)).trimEnd();
  const gaps = gapLines([own, ...others], paint);
  return (nowMs) => {
    const tree = standing
      ? rolloutNode(family, root as Rollout, standing.phase, nowMs)
      : experimentNode(family, root as Experiment, nowMs);
    return [
      ...fields.map(lineOf),
      "",
      ...gaps,
      ...(gaps.length > 0 ? [""] : []),
      ...tableLines(treeRows(tree, nowMs), paint),
    ];
  };
}

async function keepShowing(
  client: Client,
  own: Seen,
  others: readonly Seen[],
  paint: Paint,
  stop: AbortController,
): Promise<void> {
  const show = screenOn(process.stdout);
  let dueMs = 0;
  let failure: unknown;
  function draw(): void {
    if (performance.now() < dueMs) return;
    dueMs = performance.now() + TICK_MS;
    const [root] = objectsIn(own);
    try {
      if (!root) throw new Error(`the ${own.target.kind} was deleted`);
      show(frameOf(root, own, others, paint));
    } catch (error) {
      failure = error;
      stop.abort();
    }
  }
  const changed = (): void => {
    dueMs = 0;
  };
  draw();
  const timer = setInterval(draw, REDRAW_MS);
  await Promise.all([own, ...others].map((seen) => follow(client, seen, changed, stop.signal)));
  clearInterval(timer);
  if (failure) throw failure;
}

export function get(kind: KindName, name: string, flags: GetFlags): Promise<void> {
  const paint = paintFor(flags.color ? process.stdout : undefined);
  const stop = flags.watch ? endOfWatch(flags.timeoutSeconds) : undefined;
  return withClient(flags, async (client, namespace) => {
    const root = await readExisting(client, KINDS[kind], namespace, name, stop?.signal);
    const own = { target: refOf(root), objects: new Map([[keyOf(refOf(root)), root]]) };
    const others = await Promise.all(targetsOf(root).map((target) => readOnce(client, target, stop?.signal)));
    if (stop) await keepShowing(client, own, others, paint, stop);
    else process.stdout.write(`${frameOf(root, own, others, paint)(Date.now()).join("\n")}\n`);
  });
}
