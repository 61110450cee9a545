// The core never sees a secret's value, and a Job's spec is no place for one. So the Job gets a reference: an
// environment variable from the Secret, which the kubelet expands as $(NAME) in commands, arguments and variables.
import { edited } from "../../actions/edit.ts";
import type { SecretKeyRef } from "../../resources/analysis.ts";
import type { JobConfig } from "../../resources/analysis-providers.ts";
import type { Query, SecretText } from "../measure.ts";
import { fillSecrets } from "../substitute.ts";

const EXPANDED = /^spec\.template\.spec\.(containers|initContainers)\.\d+\.((command|args)\.\d+|env\.\d+\.value)$/;

export function canHoldSecretInJob(path: SecretText["path"]): boolean {
  return EXPANDED.test(path.join("."));
}

export function jobConfigOf(query: Query): JobConfig {
  const refs: SecretKeyRef[] = [];
  const variable = (index: number): string => `ROLLSTATE_SECRET_${index}`;
  const secrets = query.secrets.filter(({ path }) => path[0] === "config");
  const { config } = fillSecrets({ ...query, secrets }, (ref) => {
    if (!refs.includes(ref)) refs.push(ref);
    return `$(${variable(refs.indexOf(ref))})`;
  });
  return edited(config as JobConfig, ({ spec }) => {
    const pod = spec.template.spec;
    for (const container of [...(pod?.initContainers ?? []), ...(pod?.containers ?? [])]) {
      const text = JSON.stringify(container);
      const used = refs
        .map((secretKeyRef, index) => ({ name: variable(index), valueFrom: { secretKeyRef } }))
        .filter(({ name }) => text.includes(`$(${name})`));
      // A variable can refer only to those before it.
      if (used.length > 0) container.env = [...used, ...(container.env ?? [])];
    }
  });
}
