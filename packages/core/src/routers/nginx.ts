import { find } from "../cluster/snapshot.ts";
import type { ObjectRef } from "../resources/kinds.ts";
import type { KubeObject } from "../resources/kubernetes.ts";
import { notFound, type Problem } from "../resources/problem.ts";
import type { TrafficRouting } from "../resources/traffic-routing.ts";
import { annotationKeyFault } from "../validation/object-names.ts";
import type { InternalRouter, RouterContext, RouterSettings, RouterState, Weights } from "./router.ts";
import { claimFields, ourClaim } from "./shared/claim.ts";
import { faultAt } from "./shared/demands.ts";
import { annotation, at, itemsAt, type Json, listAt, type Path, recordAt, textAt } from "./shared/fields.ts";
import {
  backendOf,
  INGRESS,
  INGRESS_CLASS_ANNOTATION,
  lacksBackend,
  leadsTo,
  pathsOf,
  rulesOf,
} from "./shared/ingress.ts";
import { canaryName, canaryNameProblems, servedRef } from "./shared/names.ts";
import { invalid, ownedByStranger, together } from "./shared/problems.ts";
import { bothServices, distinct, listed, oneSpelling } from "./shared/settings.ts";
import { allToStable, replacedCanary, rescale, weightOr } from "./shared/split.ts";
import { ensureOwned, type Field, setFields } from "./shared/writes.ts";

type Config = NonNullable<TrafficRouting["nginx"]>;
type Context = RouterContext<Config>;

/** ingress-nginx uses this total when none is given, and also in place of any lower one. */
const TOTAL_MIN = 100;

interface Pair {
  readonly path: Path;
  readonly stable: ObjectRef;
  readonly canary: ObjectRef;
}

function pairsOf(context: Context): readonly Pair[] {
  const pairs = listed<string>(context, "stableIngress", "stableIngresses").map(({ value, path }) => ({
    path,
    stable: servedRef(context, INGRESS, value),
    canary: servedRef(context, INGRESS, canaryName(`${context.rollout.metadata.name}-${value}`)),
  }));
  return distinct(pairs, ({ stable }) => stable.name);
}

function prefixOf({ config }: RouterSettings<Config>): string {
  return config.annotationPrefix || "nginx.ingress.kubernetes.io";
}

function extraAnnotations(settings: RouterSettings<Config>): Map<string, string> {
  const { additionalIngressAnnotations = {}, canaryIngressAnnotations = {} } = settings.config;
  const prefix = prefixOf(settings);
  const prefixed = Object.entries(additionalIngressAnnotations).map(
    ([key, value]) => [key.startsWith(prefix) ? key : `${prefix}/${key}`, value] as const,
  );
  return new Map([...prefixed, ...Object.entries(canaryIngressAnnotations)]);
}

function rivalTotal(settings: RouterSettings<Config>): Problem[] {
  const total = extraAnnotations(settings).get(`${prefixOf(settings)}/canary-weight-total`);
  if (total === undefined || Number(total) === settings.totalWeight) return [];
  return [{ path: settings.path, message: "set trafficRouting.maxTrafficWeight instead of canary-weight-total" }];
}

function annotationProblems(context: Context): Problem[] {
  const prefixFault = annotationKeyFault(`${prefixOf(context)}/canary`);
  if (prefixFault) return faultAt([...context.path, "annotationPrefix"], prefixFault);
  return [...extraAnnotations(context).keys()].flatMap((key) => {
    const isGiven = at(context.config, "canaryIngressAnnotations", key) !== undefined;
    const field = isGiven ? "canaryIngressAnnotations" : "additionalIngressAnnotations";
    return faultAt([...context.path, field], annotationKeyFault(key));
  });
}

function readPair(context: Context, { path, stable, canary }: Pair): RouterState {
  const ingress = find(context.snapshot, stable);
  if (!ingress) return invalid(notFound(path, stable));
  const twin = find(context.snapshot, canary);
  const weights = readWeights(context, twin);
  const problems = [...lacksBackend(path, ingress, context.stableService), ...ownedByStranger(context, path, canary)];
  // With a problem, its weight can only be taken off, and not handed to another Service.
  const backends = twin && weights.canary > 0 && problems.length === 0 ? rulesOf(twin).flatMap(pathsOf) : [];
  return { splits: [{ ...weights, ...replacedCanary(context, backends.map(backendOf)) }], problems };
}

function readWeights(context: Context, canary: KubeObject | undefined): Weights {
  const { totalWeight } = context;
  const setting = (key: string): string => textAt(canary, ...annotation(`${prefixOf(context)}/${key}`));
  if (setting("canary") !== "true") return allToStable(totalWeight);
  const total = Math.max(TOTAL_MIN, weightOr(0, Number(setting("canary-weight-total"))));
  const weight = Math.min(total, weightOr(0, Number(setting("canary-weight"))));
  return { stable: rescale(total - weight, total, totalWeight), canary: rescale(weight, total, totalWeight), arms: [] };
}

function canaryRules({ stableService, canaryService }: Context, stable: KubeObject): Json[] {
  const renamed = (path: Json): Json => ({
    ...path,
    backend: {
      ...recordAt(path, "backend"),
      service: { ...recordAt(path, "backend", "service"), name: canaryService },
    },
  });
  return rulesOf(stable)
    .filter((rule) => leadsTo(rule, stableService))
    .map((rule) => ({
      ...rule,
      http: { paths: pathsOf(rule).flatMap((path) => (backendOf(path) === stableService ? [renamed(path)] : [])) },
    }));
}

/** Without the hosts that only other Services' rules serve. */
function canaryTls({ stableService }: Context, stable: KubeObject): Json[] {
  const isOthers = (host: unknown): boolean => {
    const names = (rule: Json): unknown[] => [rule.host, textAt(rule, "host").replace(/^[^.]+/, "*")];
    const serving = rulesOf(stable).filter((rule) => names(rule).includes(host));
    return serving.length > 0 && !serving.some((rule) => leadsTo(rule, stableService));
  };
  return itemsAt(stable, "spec", "tls").flatMap((entry) => {
    const hosts = listAt(entry, "hosts").filter((host) => !isOthers(host));
    if (hosts.length === listAt(entry, "hosts").length) return [entry];
    return hosts.length > 0 ? [{ ...entry, hosts }] : [];
  });
}

function canaryFields(context: Context, stable: KubeObject, weight: number): Field[] {
  const prefix = prefixOf(context);
  const factor = Math.ceil(TOTAL_MIN / context.totalWeight);
  const statesTotal = context.rollout.spec.strategy.canary?.trafficRouting?.maxTrafficWeight !== undefined;
  const total = statesTotal || context.totalWeight !== TOTAL_MIN ? String(context.totalWeight * factor) : undefined;
  const annotations = new Map([
    [INGRESS_CLASS_ANNOTATION, at(stable, ...annotation(INGRESS_CLASS_ANNOTATION))],
    ...extraAnnotations(context),
    [`${prefix}/canary`, "true"],
    [`${prefix}/canary-weight`, String(weight * factor)],
    [`${prefix}/canary-weight-total`, total],
  ]);
  // An Ingress without a class is given the cluster's default when it is created, which must not be undone.
  const className = at(stable, "spec", "ingressClassName");
  const tls = canaryTls(context, stable);
  return [
    ...[...annotations].map(([key, value]): Field => [annotation(key), value]),
    ...(className === undefined ? [] : [[["spec", "ingressClassName"], className] as const]),
    [["spec", "tls"], tls.length > 0 ? tls : undefined],
    [["spec", "rules"], canaryRules(context, stable)],
  ];
}

/** Creates and owns a canary Ingress beside each stable one. */
export const nginx: InternalRouter<Config> = {
  name: "nginx",
  supports: { maxTrafficWeight: true },
  // It answers 503 for a backend with no endpoint before it looks at that backend's canary.
  neverEmpty: ["stable"],
  validate: (settings: RouterSettings<Config>) => [
    ...bothServices(settings),
    ...oneSpelling(settings, "stableIngress", "stableIngresses"),
    ...rivalTotal(settings),
  ],
  needs: (context) => pairsOf(context).flatMap(({ stable, canary }) => [stable, canary]),

  read(context) {
    const pairs = pairsOf(context);
    const refused = invalid(...canaryNameProblems(pairs), ...annotationProblems(context));
    return together([...pairs.map((pair) => readPair(context, pair)), refused]);
  },

  setWeights: (context, weights) =>
    pairsOf(context).flatMap(({ stable, canary }) => {
      const ingress = find(context.snapshot, stable);
      const twin = find(context.snapshot, canary);
      const claim = claimFields(context, twin, { weighted: weights.canary > 0 });
      if (ingress && rulesOf(ingress).some((rule) => leadsTo(rule, context.stableService)))
        return ensureOwned(context, canary, [...canaryFields(context, ingress, weights.canary), ...claim]);
      // NGINX pairs them by host and path, so the canary keeps its weight when the stable Ingress is led elsewhere, or comes back.
      if (!twin || !ourClaim(context, twin) || weights.canary > 0) return [];
      return setFields(twin, [[annotation(`${prefixOf(context)}/canary-weight`), "0"], ...claim]);
    }),

  eventReason: ({ verb }) => (verb === "create" ? "CreatingCanaryIngress" : "PatchingCanaryIngress"),
};
