import type { Failure, Kind, KubeObject, Problem, Reconciler, Rollout } from "@rollstate/core";
import { keyOf, namespaceOf, refOf } from "@rollstate/core/internal";
import { standInNotices } from "./absences.ts";
import type { Catalogue, Match } from "./catalogue.ts";
import { type Diagnostic, inReadingOrder, isError } from "./diagnostic.ts";
import { atRest } from "./dump.ts";
import { diagnosticAt, type Manifest } from "./manifest.ts";
import { inNamespace, resolveReferences } from "./references.ts";
import { validateManifest } from "./validation/validate.ts";

export interface RolloutIdentity {
  readonly name: string;
  readonly namespace: string;
  readonly file: string;
  readonly line: number;
  /** The overlay, release or Application that it was rendered for. */
  readonly target?: string;
}

/** One Rollout, and the objects that it means by the names that it uses. All are given their namespace. */
export interface Application extends RolloutIdentity {
  /** What it refers to, stand-ins for what the input lacks, and last the Rollout: a scenario's `manifests`. */
  readonly objects: readonly KubeObject[];
  /** About the Rollout and what it refers to. */
  readonly diagnostics: readonly Diagnostic[];
  /** Whether no diagnostic is an error. If not, the objects may have any shape, whatever their types say. */
  readonly valid: boolean;
}

/** An application, and where each of its objects came from. */
export interface ResolvedApplication extends Application {
  readonly rollout: Manifest<Rollout>;
  /** From the input or the context. */
  readonly references: readonly Manifest[];
  readonly standIns: readonly KubeObject[];
  /** The objects of a kind that are deployed beside it, whether or not it names them, such as autoscalers. */
  neighbours(kind: Kind, name?: string): readonly Manifest[];
  /** The object that it would mean by this name, in whichever namespace. */
  nearest(kind: Kind, name: string, accepts: (manifest: Manifest) => boolean): Manifest | undefined;
}

export function identityOf({ name, namespace, file, line, target }: RolloutIdentity): RolloutIdentity {
  return { name, namespace, file, line, ...(target !== undefined && { target }) };
}

function ambiguityWarnings({ manifest, rival }: Match): Diagnostic[] {
  if (!rival) return [];
  const { file, line } = rival.locate([]);
  return [
    diagnosticAt(manifest, {
      severity: "warning",
      code: "ambiguous-reference",
      path: ["metadata", "name"],
      message: `is also defined, differently, at ${file}:${line}; this one is used`,
      remedy: "keep each beside the Rollout that uses it, or pass only one",
    }),
  ];
}

/** A problem whose cause lies in a referenced object is reported there. */
function validateAll(rollout: Manifest, references: readonly Manifest[], problems: readonly Problem[]): Diagnostic[] {
  const placed = problems.map((problem) => {
    const { cause } = problem;
    const source = cause && references.find(({ object }) => keyOf(refOf(object)) === keyOf(cause.object));
    return source ? { manifest: source, problem: cause } : { manifest: rollout, problem };
  });
  return [rollout, ...references].flatMap((manifest) =>
    validateManifest(
      manifest,
      placed.filter((each) => each.manifest === manifest).map(({ problem }) => problem),
    ),
  );
}

export function diagnoseFailure(rollout: Manifest, { message }: Failure): Diagnostic {
  return diagnosticAt(rollout, { severity: "error", code: "reconcile-failed", path: [], message });
}

export function applicationOf(
  written: Manifest<Rollout>,
  catalogue: Catalogue,
  reconciler: Reconciler,
  defaultNamespace = "default",
): ResolvedApplication {
  const resolved = resolveReferences(written, catalogue, reconciler, defaultNamespace);
  const { rollout, matches, standIns, problems, failure } = resolved;
  const found = matches.map(({ manifest }) => manifest);
  const namespace = namespaceOf(rollout.object);
  const diagnostics = inReadingOrder([
    ...(failure ? [diagnoseFailure(rollout, failure)] : []),
    ...validateAll(rollout, found, problems),
    ...matches.flatMap(ambiguityWarnings),
    ...standInNotices(resolved, catalogue),
  ]);
  const valid = !diagnostics.some(isError);
  const references = valid ? atRest(rollout, found, standIns) : found;
  return {
    name: rollout.object.metadata.name,
    namespace,
    file: rollout.file,
    line: rollout.locate([]).line,
    target: rollout.target?.name,
    rollout,
    references,
    standIns,
    objects: [...references.map(({ object }) => object), ...standIns, rollout.object],
    diagnostics,
    valid,
    neighbours: (kind, name) =>
      catalogue(rollout, { apiVersion: kind.apiVersion, kind: kind.kind, namespace, name, beside: true }).map(
        ({ manifest }) => inNamespace(manifest, namespace),
      ),
    nearest: ({ apiVersion, kind }, name, accepts) =>
      catalogue(rollout, { apiVersion, kind, namespace: undefined, name, accepts })[0]?.manifest,
  };
}

/** Places what the simulated API server said about `manifests[i]` of a run in the file that the object came from. */
export function diagnoseRefusal(
  { rollout, references, objects: ownObjects }: ResolvedApplication,
  { path: [, index, ...path], message }: Problem,
  objects: readonly KubeObject[] = ownObjects,
  extras: readonly Manifest[] = [],
): Diagnostic {
  const manifest = [...references, ...extras].find(({ object }) => object === objects[Number(index)]) ?? rollout;
  return diagnosticAt(manifest, { severity: "error", code: "invalid", path, message });
}
