import { oneOrMany, text } from "../fields.ts";
import { type IngressPath, objectNamed, pathsOf, type Reader, type Reading, type Route, service } from "./reading.ts";

const SUFFIX = "-canary";

/**
 * NGINX finds the stable Ingress's backend first, and answers 503 if that has no endpoint, even at a canary weight of
 * 100. Only then does it draw lots, and it passes over a canary that has no endpoint.
 */
function routeOf(reading: Reading, name: unknown): Route {
  const { config, rollout, wiring } = reading;
  const prefix = text(config, "annotationPrefix") ?? "nginx.ingress.kubernetes.io";
  const twin = objectNamed(reading, "Ingress", `${`${rollout.metadata.name}-${name}`.slice(0, 246)}${SUFFIX}`);
  const setting = (key: string): string | undefined => twin?.metadata.annotations?.[`${prefix}/${key}`];
  const [paths, copies] = [pathsOf(objectNamed(reading, "Ingress", name)), pathsOf(twin)];
  const sourceOf = (copy: IngressPath | undefined): string | undefined =>
    paths.find(({ place }) => place === copy?.place)?.backend;
  // A canary path takes effect only beside a stable path, and only if it leads elsewhere.
  const copy = copies.find((each) => sourceOf(each) !== undefined && sourceOf(each) !== each.backend);
  const weight = copy && setting("canary") === "true" ? Number(setting("canary-weight") ?? 0) : 0;
  const total = Math.max(100, Number(setting("canary-weight-total") ?? 100));
  const stable = sourceOf(copy) ?? wiring.stableService;
  // An Ingress that a person has led elsewhere sends this Service nothing.
  if (!twin && !paths.some(({ backend }) => backend === stable))
    return { name: `Ingress ${name}`, object: twin, destinations: [] };
  const foreign = copies.find((each) => (sourceOf(each) ?? stable) !== stable);
  return {
    name: `Ingress ${name}`,
    object: twin,
    destinations: [
      { ...service(reading, stable, total - weight), whenEmpty: "route-fails" },
      { ...service(reading, copy?.backend ?? wiring.canaryService, weight), whenEmpty: "skipped" },
    ],
    flaw: foreign && `has a canary Ingress with ${foreign.place}, which is a path of the Service ${sourceOf(foreign)}`,
  };
}

export const nginx: Reader = {
  configsFor({ kind, metadata: { name } }, rollout) {
    const prefix = `${rollout.metadata.name}-`;
    const isTwin = kind === "Ingress" && name.startsWith(prefix) && name.endsWith(SUFFIX);
    return isTwin ? [{ stableIngress: name.slice(prefix.length, -SUFFIX.length) }] : [];
  },
  read: (reading) =>
    oneOrMany(reading.config, "stableIngress", "stableIngresses")
      .filter((name) => objectNamed(reading, "Ingress", name))
      .map((name) => routeOf(reading, name)),
};
