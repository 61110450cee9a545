import {
  type ClusterSnapshot,
  createReconciler,
  gather,
  type KubeObject,
  type Reconciler,
  type Rollout,
  snapshotOf,
  topicsOf,
} from "@rollstate/core";
import {
  CHECK_CONDITIONS,
  isKind,
  KINDS,
  namespaceOf,
  parseTime,
  verifyingTargetGroups,
} from "@rollstate/core/internal";
import { readSnapshot } from "@rollstate/kube";
import { builtInProviderNames } from "@rollstate/kube/internal";
import { EXIT } from "../exit.ts";
import { loadPlugins } from "../files/modules.ts";
import { readSources } from "../files/sources.ts";
import { formatDiagnostic } from "../terminal/diagnostics.ts";
import { paintFor } from "../terminal/style.ts";
import { plainJson } from "../terminal/text.ts";
import { accountOf, formatAccount } from "./account.ts";
import { type RolloutFlags, withRollout } from "./rollout.ts";

export interface ExplainFlags extends RolloutFlags {
  readonly file?: readonly string[];
  readonly plugin?: readonly string[];
  readonly ownNamespaceOnly?: boolean;
  readonly at?: string;
  readonly format: "text" | "json";
}

interface Found {
  readonly rollouts: readonly Rollout[];
  snapshotFor(rollout: Rollout): ClusterSnapshot;
}

/** Each Rollout gets only what it needs, as in a controller. With all the objects, each would search the whole dump. */
function gathering(objects: readonly KubeObject[], { needs }: Reconciler): Found["snapshotFor"] {
  const index = new Map<string, KubeObject[]>();
  for (const object of objects) {
    for (const topic of topicsOf(object)) if (!index.get(topic)?.push(object)) index.set(topic, [object]);
  }
  return (rollout) => snapshotOf(gather(rollout, needs, (topic) => index.get(topic) ?? []).objects, new Date());
}

/** With no reconciler to say what is needed, each Rollout is shown the whole dump. */
async function fromDump(
  name: string | undefined,
  { file = [], namespace }: ExplainFlags,
  reconciler?: Reconciler,
): Promise<Found> {
  const { DUMP_BYTES_MAX, readDumps } = await import("../dump/read.ts");
  const { objects, diagnostics } = readDumps(await readSources(file, undefined, undefined, DUMP_BYTES_MAX));
  for (const diagnostic of diagnostics) process.stderr.write(formatDiagnostic(diagnostic, paintFor(process.stderr)));
  // An object that could not be read would be explained as missing.
  if (diagnostics.some(({ severity }) => severity === "error")) throw new Error("the dump could not be read in full");
  const rollouts = objects
    .filter((object): object is Rollout => isKind(object, KINDS.rollout))
    .filter((rollout) => rollout.metadata.name === (name ?? rollout.metadata.name))
    .filter((rollout) => !namespace || namespaceOf(rollout) === namespace);
  const wanted = `${name === undefined ? "" : ` "${name}"`}${namespace ? ` in the namespace "${namespace}"` : ""}`;
  if (rollouts.length === 0) throw new Error(`the dump holds no Rollout${wanted}`);
  if (reconciler) return { rollouts, snapshotFor: gathering(objects, reconciler) };
  const snapshot = snapshotOf(objects, new Date(), { answered: "all" });
  return { rollouts, snapshotFor: () => snapshot };
}

function fromCluster(name: string | undefined, flags: RolloutFlags, reconciler: Reconciler): Promise<Found> {
  if (name === undefined) throw new Error("name a Rollout, or give a dump with --file");
  return withRollout(name, flags, async (client, rollout) => {
    const snapshot = await readSnapshot(client, rollout, reconciler);
    return { rollouts: [rollout], snapshotFor: () => snapshot };
  });
}

export async function explain(name: string | undefined, flags: ExplainFlags): Promise<void> {
  const atMs = /^\d{4}-\d\d-\d\dT.+(Z|[-+]\d\d:\d\d)$/i.test(flags.at ?? "") ? parseTime(flags.at) : undefined;
  if (flags.at !== undefined && atMs === undefined) {
    throw new Error(`--at "${flags.at}" is not a time such as 2026-01-31T09:00:00Z`);
  }
  const { providerNames = [], ...plugins } = await loadPlugins(flags.plugin ?? []);
  const settings = {
    ...plugins,
    ownNamespaceOnly: flags.ownNamespaceOnly,
    providerNames: [...builtInProviderNames, ...providerNames],
  };
  const reconciler = createReconciler(settings);
  // Status shows whether its controller has AWS confirm traffic.
  const verifying = createReconciler({ ...settings, ...verifyingTargetGroups({}) });
  const reconcilerOf = ({ status }: Rollout): Reconciler =>
    Array.isArray(status?.conditions) && status.conditions.some((each) => CHECK_CONDITIONS.includes(each?.type))
      ? verifying
      : reconciler;
  // A hold rule or a step may read any object, and has no `needs` to say which.
  const readsAnything = plugins.hold || plugins.steps?.length;
  const found = await (flags.file
    ? fromDump(name, flags, readsAnything ? undefined : reconciler)
    : fromCluster(name, flags, reconciler));
  const nowMs = atMs ?? Date.now();
  const accounts = found.rollouts.map((rollout) =>
    accountOf(rollout, reconcilerOf(rollout).explain({ ...found.snapshotFor(rollout), nowMs }, rollout)),
  );
  const paint = paintFor(process.stdout);
  const text = (): string => accounts.map((account) => formatAccount(account, nowMs, paint)).join("\n");
  process.stdout.write(flags.format === "json" ? `${plainJson({ rollouts: accounts })}\n` : text());
  if (accounts.some(({ state }) => state === "failed")) process.exitCode = EXIT.badInput;
}
