// The tree of `get`: one node for each object, under its owner.
import type { AnalysisRun, Experiment, KubeObject, Rollout } from "@rollstate/core";
import { ANNOTATIONS, jobOutcome, KINDS, parseTime, type ReplicaSet } from "@rollstate/core/internal";
import { type Family, hashOf, replicaSetsOf, tagsOf } from "./family.ts";
import { MARKS, marked, tagged } from "./marks.ts";
import { podState, type WholePod } from "./pod.ts";
import { type Cell, joined, shortDuration } from "./table.ts";

interface TreeNode {
  readonly name: Cell;
  readonly kind?: string;
  readonly status?: Cell;
  readonly since?: string | null;
  readonly info?: readonly Cell[];
  readonly children?: readonly TreeNode[];
}

const ICONS = { Rollout: "⟳", ReplicaSet: "⧉", Pod: "□", Job: "⊞", Experiment: "Σ", AnalysisRun: "α" };
const TALLIES = [
  ["successful", MARKS.good],
  ["failed", MARKS.bad],
  ["inconclusive", MARKS.unknown],
  ["error", MARKS.error],
] as const;

function nodeOf(kind: keyof typeof ICONS, { metadata }: Pick<KubeObject, "metadata">, status: Cell): TreeNode {
  return { name: [`${ICONS[kind]} ${metadata.name}`], kind, status, since: metadata.creationTimestamp };
}

function podNode(pod: WholePod): TreeNode {
  const { status, mark, ready, containers, restarts } = podState(pod);
  const info = [[`ready:${ready}/${containers}`], ...(restarts > 0 ? [[`restarts:${restarts}`]] : [])];
  return { ...nodeOf("Pod", pod, marked(status, mark)), info };
}

function healthOf({ metadata, spec: { replicas = 1 }, status = {} }: ReplicaSet): string {
  if ((status.observedGeneration ?? 0) < (metadata.generation ?? 0)) return "Progressing";
  if (status.conditions?.some((each) => each.type === "ReplicaFailure" && each.status === "True"))
    return "ReplicaFailure";
  if ((status.availableReplicas ?? 0) < replicas) return "Progressing";
  return replicas === 0 ? "ScaledDown" : "Healthy";
}

function replicaSetNode(family: Family, replicaSet: ReplicaSet, tags: readonly string[], nowMs: number): TreeNode {
  const { metadata, spec, status } = replicaSet;
  const deadlineMs = spec.replicas === 0 ? undefined : parseTime(metadata.annotations?.[ANNOTATIONS.scaleDownDeadline]);
  const delay = deadlineMs && `delay:${deadlineMs > nowMs ? shortDuration(deadlineMs - nowMs) : "passed"}`;
  const unseenPods = !family.wasRead(KINDS.pod) && `pods:${status?.availableReplicas ?? 0}/${spec.replicas ?? 1}`;
  return {
    ...nodeOf("ReplicaSet", replicaSet, marked(healthOf(replicaSet))),
    ...(tags[0] && { name: [`${ICONS.ReplicaSet} `, ...tagged(tags[0], metadata.name)] }),
    info: [...tags.map((tag) => tagged(tag)), ...[delay, unseenPods].flatMap((text) => (text ? [[text]] : []))],
    children: family.childrenOf<WholePod>(replicaSet, KINDS.pod).map(podNode),
  };
}

/** A run that is cut short ends as Successful, although it has proved nothing. */
function cutShort({ spec }: AnalysisRun | Experiment): Cell[] {
  return spec.terminate ? [tagged("terminated")] : [];
}

/** Its Jobs are those that its measurements name, as they may run in another namespace or cluster. */
function runNode(run: AnalysisRun): TreeNode {
  const results = run.status?.metricResults ?? [];
  const tallies = TALLIES.flatMap(([field, mark]) => {
    const count = results.reduce((sum, result) => sum + (result[field] ?? 0), 0);
    return count > 0 ? [[mark, ` ${count}`]] : [];
  });
  const children = results
    .flatMap(({ measurements }) => measurements ?? [])
    .flatMap(({ metadata, phase, startedAt }) => {
      const name = metadata?.["job-name"];
      return name ? nodeOf("Job", { metadata: { name, creationTimestamp: startedAt } }, marked(phase)) : [];
    });
  const info = [...tallies, ...cutShort(run)];
  return { ...nodeOf("AnalysisRun", run, marked(run.status?.phase || "Pending")), info, children };
}

export function experimentNode(family: Family, experiment: Experiment, nowMs: number): TreeNode {
  const children = [
    ...replicaSetsOf(family, experiment).map((replicaSet) => replicaSetNode(family, replicaSet, [], nowMs)),
    ...family.childrenOf<AnalysisRun>(experiment, KINDS.analysisRun).map(runNode),
  ];
  const status = marked(experiment.status?.phase || "Pending");
  return { ...nodeOf("Experiment", experiment, status), info: cutShort(experiment), children };
}

export function rolloutNode(family: Family, rollout: Rollout, phase: string, nowMs: number): TreeNode {
  const replicaSets = replicaSetsOf(family, rollout);
  const revisions = new Map<number, TreeNode[]>();
  function add(object: KubeObject, node: TreeNode): void {
    // A step's Job has only the hash of its revision.
    const numbered =
      object.kind === KINDS.job.kind ? replicaSets.find((each) => hashOf(each) === hashOf(object)) : object;
    const revision = Number(numbered?.metadata.annotations?.[ANNOTATIONS.revision]) || 0;
    if (!revisions.has(revision)) revisions.set(revision, []);
    revisions.get(revision)?.push(node);
  }
  for (const each of replicaSets) add(each, replicaSetNode(family, each, tagsOf(rollout, each), nowMs));
  for (const each of family.childrenOf<Experiment>(rollout, KINDS.experiment))
    add(each, experimentNode(family, each, nowMs));
  for (const each of family.childrenOf<AnalysisRun>(rollout, KINDS.analysisRun)) add(each, runNode(each));
  for (const each of family.childrenOf(rollout, KINDS.job))
    add(each, nodeOf("Job", each, marked(jobOutcome(each).phase)));
  const children = [...revisions]
    .sort(([a], [b]) => b - a)
    .map(([revision, nodes]) => ({ name: [`# revision:${revision || "unknown"}`], children: nodes }));
  return { ...nodeOf("Rollout", rollout, marked(phase)), children };
}

export function ageOf(since: string | null | undefined, nowMs: number): string {
  const sinceMs = parseTime(since);
  return sinceMs === undefined ? "" : shortDuration(nowMs - sinceMs);
}

/** The heading, and then a row for each node. */
export function treeRows(root: TreeNode, nowMs: number): Cell[][] {
  function rowsOf(node: TreeNode, branch: string, indent: string): Cell[][] {
    const { name, kind = "", status = [], since, info = [], children = [] } = node;
    const below = children.flatMap((child, index) =>
      index === children.length - 1
        ? rowsOf(child, `${indent}└──`, `${indent}   `)
        : rowsOf(child, `${indent}├──`, `${indent}│  `),
    );
    return [[[branch, ...name], [kind], status, [ageOf(since, nowMs)], joined(info, ",")], ...below];
  }
  return [["NAME", "KIND", "STATUS", "AGE", "INFO"].map((title) => [title]), ...rowsOf(root, "", "")];
}
