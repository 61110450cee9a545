import { type Labels, type MetricPlan, parseDuration } from "@rollstate/core/internal";
import type { Manifest } from "../manifests/manifest.ts";
import { valueAt } from "../manifests/values.ts";
import { formatDuration } from "../text.ts";
import { hitIf, type Rule } from "./rule.ts";
import type { Subject } from "./subject.ts";

/** Until its last measurement or, if it has no last, until the first that could fail it. */
function neededMs({ initialDelayMs, intervalMs, count, failureLimit, consecutiveSuccessLimit }: MetricPlan): number {
  const measurements = [count, failureLimit + 1, consecutiveSuccessLimit].find(Number.isFinite) ?? 1;
  return initialDelayMs + (measurements - 1) * intervalMs;
}

export const experimentTooShort: Rule = {
  id: "experiment-shorter-than-analysis",
  reason: "An experiment whose time is up stops its analysis, and passes on what little was measured.",
  remedy: "lengthen the duration, or remove it and set requiredForCompletion on the analysis",
  find: ({ analyses, settings }) =>
    analyses.flatMap(({ purpose, stepIndex = 0, metrics, path }) => {
      const experiment = purpose === "Experiment" ? settings.steps[stepIndex]?.experiment : undefined;
      const { name, requiredForCompletion } = experiment?.analyses?.[Number(path.at(-1))] ?? {};
      const durationMs = parseDuration(experiment?.duration ?? "") ?? Infinity;
      const analysisMs = Math.max(...metrics.map(neededMs));
      return hitIf(
        analysisMs > durationMs && !requiredForCompletion,
        [...path.slice(0, -2), "duration"],
        `the experiment ends after ${formatDuration(durationMs)}, but analysis "${name}" needs ${formatDuration(analysisMs)}`,
      );
    }),
};

/** Services whose traffic the controller pins to a revision, or that a router divides among such Services. */
function steeredServices({ settings: { canary } }: Subject): (string | undefined)[] {
  const { stableService, canaryService, pingPong, trafficRouting } = canary;
  const roots = [trafficRouting?.smi?.rootService, trafficRouting?.alb?.rootService];
  return [stableService, canaryService, pingPong?.pingService, pingPong?.pongService, ...roots];
}

function productionServices(subject: Subject): Manifest[] {
  return subject.neighbourhood
    .servicesSelecting(subject.application, subject.pods.template.metadata?.labels ?? {})
    .filter(({ object }) => !steeredServices(subject).includes(object.metadata.name));
}

/** What leads production traffic to an experiment's pods. With no Service to go by, having all of the Rollout's labels does. */
export function productionSelectors(subject: Subject): Labels[] {
  const { experiments, settings, pods } = subject;
  if (experiments.length === 0) return [];
  const selectors = productionServices(subject).map(({ object }) => valueAt(object, ["spec", "selector"]) as Labels);
  return selectors.length > 0 || settings.canary.stableService ? selectors : [pods.template.metadata?.labels ?? {}];
}

export const experimentPodsSelected: Rule = {
  id: "experiment-pods-in-service",
  reason: "An experiment's pods carry the Rollout's labels, so a Service that selects those sends them live traffic.",
  remedy: "override one of the selected labels in the template's metadata.labels, or name the Service as stableService",
  find(subject) {
    const { application, neighbourhood, experiments, pods, settings } = subject;
    const { istio, appMesh } = settings.canary.trafficRouting ?? {};
    // These meshes pick pods by hash from one wide Service.
    if (istio?.destinationRule || appMesh) return [];
    const selecting = (labels?: Labels): string[] =>
      neighbourhood
        .servicesSelecting(application, { ...pods.template.metadata?.labels, ...labels })
        .map(({ object }) => object.metadata.name);
    return experiments.flatMap(({ step, path }) => {
      const production = productionServices(subject).map(({ object }) => object.metadata.name);
      return step.templates.flatMap(({ name, metadata }, index) =>
        selecting(metadata?.labels)
          .filter((service) => production.includes(service))
          .map((service) => ({
            path: [...path, "templates", index],
            message: `Service "${service}" also selects the pods of "${name}", and sends them production traffic`,
          })),
      );
    });
  },
};
