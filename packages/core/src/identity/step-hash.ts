// Argo hashes the steps as Go encodes them. Any other hash in `status.currentStepHash` restarts a canary and clears
// its abort, so the order and the omissions below are protocol.
import type { CanaryStep } from "../resources/steps.ts";
import { always, type Encoder, listOf, mapOf, omitEmpty, omitted, pointer, requiredListOf, struct } from "./go-json.ts";
import { shortHash } from "./short-hash.ts";

interface StepHashes {
  /** The one to write: Argo's from v1.9. */
  readonly current: string;
  /** Each hash that stands for these steps: `current`, and Argo's up to v1.8 where that differs. */
  readonly accepted: readonly string[];
}

const text = always(pointer, '""');
const podMetadata = struct({ labels: mapOf(text), annotations: mapOf(text) });
const dryRun = listOf(struct({ metricName: text }));
const stringMatch = struct({ exact: omitEmpty, prefix: omitEmpty, regex: omitEmpty });

const args = listOf(
  struct({
    name: text,
    value: omitEmpty,
    valueFrom: struct({ podTemplateHashValue: pointer, fieldRef: struct({ fieldPath: text }) }),
  }),
);

const experimentTemplate = struct({
  name: text,
  specRef: text,
  replicas: pointer,
  metadata: always(podMetadata, "{}"),
  selector: struct({
    matchLabels: mapOf(text),
    matchExpressions: listOf(struct({ key: text, operator: text, values: listOf(pointer) })),
  }),
  weight: pointer,
  service: struct({ name: omitEmpty }),
});

type ChangedInV19 = Record<"clusterScope" | "analysisRunMetadata" | "scaleDownDelaySeconds", Encoder>;

function stepsEncoder({ clusterScope, analysisRunMetadata, scaleDownDelaySeconds }: ChangedInV19): Encoder {
  const step = struct({
    setWeight: pointer,
    pause: struct({ duration: pointer }),
    experiment: struct({
      templates: requiredListOf(experimentTemplate),
      duration: omitEmpty,
      analyses: listOf(
        struct({ name: text, templateName: text, clusterScope, args, requiredForCompletion: omitEmpty }),
      ),
      dryRun,
      analysisRunMetadata: always(podMetadata, "{}"),
      scaleDownDelaySeconds,
    }),
    analysis: struct({
      templates: listOf(struct({ templateName: text, clusterScope })),
      args,
      dryRun,
      measurementRetention: listOf(struct({ metricName: text, limit: always(pointer, "0") })),
      analysisRunMetadata,
    }),
    setCanaryScale: struct({ weight: pointer, replicas: pointer, matchTrafficWeight: omitEmpty }),
    setHeaderRoute: struct({
      name: omitEmpty,
      match: listOf(struct({ headerName: text, headerValue: always(stringMatch, "null") })),
    }),
    setMirrorRoute: struct({
      name: text,
      match: listOf(struct({ method: stringMatch, path: stringMatch, headers: mapOf(stringMatch) })),
      percentage: pointer,
    }),
    plugin: struct({ name: text, config: pointer }),
  });
  return listOf(step);
}

const encodeV19 = stepsEncoder({
  clusterScope: pointer,
  analysisRunMetadata: podMetadata,
  scaleDownDelaySeconds: pointer,
});

const encodeV18 = stepsEncoder({
  clusterScope: omitEmpty,
  analysisRunMetadata: always(podMetadata, "{}"),
  scaleDownDelaySeconds: omitted,
});

/** Argo's `status.currentStepHash` for these steps. */
export function stepHashes(steps: readonly CanaryStep[] | undefined): StepHashes {
  const current = shortHash(encodeV19(steps) ?? "null");
  const mayDiffer = Array.isArray(steps) && steps.some((step) => step?.analysis || step?.experiment);
  const former = mayDiffer ? shortHash(encodeV18(steps) ?? "null") : current;
  return { current, accepted: former === current ? [current] : [current, former] };
}
