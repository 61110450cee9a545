import { createReconciler, type KubeObject, type Reconciler, type Rollout } from "@rollstate/core";
import { compareText, isKind, isKubeObject, KINDS } from "@rollstate/core/internal";
import { type Application, applicationOf, identityOf, type ResolvedApplication } from "./application.ts";
import { catalogueOf } from "./catalogue.ts";
import { type Diagnostic, inReadingOrder } from "./diagnostic.ts";
import { isKustomization, looksLikePatch, patchFilesOf } from "./kustomize.ts";
import {
  type Candidate,
  candidatesOf,
  diagnosticAt,
  isMadeByController,
  type Manifest,
  type Remark,
} from "./manifest.ts";
import { normalised } from "./paths.ts";
import { identityFault, relevanceOf } from "./recognise.ts";
import { type Documents, readDocuments, type Source } from "./text/documents.ts";

export interface ReadOptions {
  /** Shared objects, for references that the input does not meet. Rollouts in these are not applications. */
  readonly context?: readonly Source[];
  /** One that knows your routers and step plugins. Default: the built-in one. */
  readonly reconciler?: Reconciler;
}

export interface ReadResult {
  /** One for each Rollout, valid or not, by file and then in the order written. */
  readonly applications: readonly Application[];
  /** All of them, the applications' included, by file and line. */
  readonly diagnostics: readonly Diagnostic[];
}

export interface Input extends ReadResult {
  readonly applications: readonly ResolvedApplication[];
  /** Every object of the input, used or not. */
  readonly manifests: readonly Manifest[];
  /** Every object of the context. */
  readonly context: readonly Manifest[];
  /** The diagnostics that are no application's. */
  readonly looseDiagnostics: readonly Diagnostic[];
}

type Contents = Pick<Input, "manifests" | "diagnostics">;

const PATCH_NOTICE: Remark = {
  severity: "notice",
  code: "kustomize-patch",
  path: [],
  message: "skipped: this is a Kustomize patch, or else a Rollout with no selector and no workloadRef",
  remedy: "pipe the output of `kustomize build` in, with - as the path",
};

function contentsOf(files: readonly Documents[], patchFiles: ReadonlySet<string>): Contents {
  const manifests: Manifest[] = [];
  const diagnostics = files.flatMap((file) => file.diagnostics);
  const admit = (candidate: Candidate): void => {
    if (isMadeByController(candidate)) return;
    const { object, file } = candidate;
    const fault = identityFault(candidate);
    if (patchFiles.has(normalised(file)) || (!fault && looksLikePatch(candidate))) {
      if (object.kind === KINDS.rollout.kind) diagnostics.push(diagnosticAt(candidate, PATCH_NOTICE));
    } else if (fault) diagnostics.push(diagnosticAt(candidate, fault));
    else if (isKubeObject(object)) manifests.push({ ...candidate, object });
  };
  for (const document of files.flatMap((file) => file.documents)) candidatesOf(document).forEach(admit);
  return { manifests, diagnostics };
}

function readSources(sources: readonly Source[], parsed: readonly Documents[] = []): Contents {
  const files = sources
    .filter((source) => !isKustomization(source))
    .toSorted((a, b) => compareText(a.path, b.path))
    .map((source) => readDocuments(source, relevanceOf));
  return contentsOf([...parsed, ...files], new Set(sources.filter(isKustomization).flatMap(patchFilesOf)));
}

/** `parsed` are documents that come from no source, such as the manifests inside a scenario. */
export function readInput(sources: readonly Source[], options: ReadOptions, parsed: readonly Documents[] = []): Input {
  const { manifests, diagnostics } = readSources(sources, parsed);
  const context = readSources(options.context ?? []);
  const catalogue = catalogueOf(manifests, context.manifests);
  const reconciler = options.reconciler ?? createReconciler();
  const applications = manifests
    .filter((manifest): manifest is Manifest<Rollout> => isKind(manifest.object, KINDS.rollout))
    .map((rollout) => applicationOf(rollout, catalogue, reconciler));
  const looseDiagnostics = inReadingOrder([...diagnostics, ...context.diagnostics]);
  const all = inReadingOrder([...looseDiagnostics, ...applications.flatMap((each) => each.diagnostics)]);
  return { applications, manifests, context: context.manifests, looseDiagnostics, diagnostics: all };
}

/** Reads a repository's files into applications that can be simulated. Bad input gives diagnostics and never throws. */
export function readManifests(sources: readonly Source[], options: ReadOptions = {}): ReadResult {
  const input = readInput(sources, options);
  const applications = input.applications.map(({ objects, diagnostics, valid, ...rest }) => ({
    ...identityOf(rest),
    objects,
    diagnostics,
    valid,
  }));
  return { applications, diagnostics: input.diagnostics };
}

/** Reads a dump of a cluster as it is: with status, and with the objects that controllers made. */
export function readDump(sources: readonly Source[]): { objects: KubeObject[]; diagnostics: Diagnostic[] } {
  const files = sources.map((source) => readDocuments(source, relevanceOf));
  const candidates = files.flatMap(({ documents }) => documents).flatMap((document) => candidatesOf(document));
  const objects: unknown[] = candidates.map(({ object: { apiVersion, kind }, written }) => ({
    apiVersion,
    kind,
    ...written,
  }));
  return { objects: objects.filter(isKubeObject), diagnostics: files.flatMap(({ diagnostics }) => diagnostics) };
}
