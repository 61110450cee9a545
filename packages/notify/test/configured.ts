import { CONFIG_MAP_NAME, readConfiguration } from "@rollstate/notify";

export const SUBSCRIBE = "notifications.argoproj.io/subscribe";

export const configMapOf = (data, namespace = "argo-rollouts") => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: CONFIG_MAP_NAME, namespace },
  data,
});

/** A service `hook`, a template `say`, and each trigger with its `when`, or with none if that is empty. */
export const dataOf = (triggers, more = {}) => ({
  "service.webhook.hook": "url: http://hook.invalid",
  "template.say": "message: '{{.rollout.metadata.name}}'",
  ...Object.fromEntries(
    Object.entries(triggers).map(([name, when]) => [`trigger.${name}`, JSON.stringify([{ when, send: ["say"] }])]),
  ),
  ...more,
});

export const configured = (triggers, more = {}) => readConfiguration(configMapOf(dataOf(triggers, more)));
