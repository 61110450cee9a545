import { stringify } from "yaml";
import { readInput } from "../../src/internal.ts";

export const ROLLOUT = `apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
spec:
  replicas: 4
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        - name: web
          image: web:v1
  strategy:
    canary:
      steps:
        - setWeight: 25
        - pause: {}
`;

export function rollout(canary = {}, spec = {}, metadata = {}) {
  const labels = { app: "web" };
  return {
    apiVersion: "argoproj.io/v1alpha1",
    kind: "Rollout",
    metadata: { name: "web", ...metadata },
    spec: {
      replicas: 4,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers: [{ name: "web", image: "web:v1" }] } },
      strategy: { canary: { steps: [{ setWeight: 25 }, { pause: {} }], ...canary } },
      ...spec,
    },
  };
}

export function service(name, metadata = {}, port = 80) {
  const spec = { selector: { app: "web" }, ports: [{ port }] };
  return { apiVersion: "v1", kind: "Service", metadata: { name, ...metadata }, spec };
}

export function template(name, metric = {}) {
  const metrics = [{ name: "errors", provider: { web: { url: "http://metrics.invalid" } }, ...metric }];
  return { apiVersion: "argoproj.io/v1alpha1", kind: "AnalysisTemplate", metadata: { name }, spec: { metrics } };
}

export const yaml = (...objects) =>
  objects.map((object) => stringify(object, { aliasDuplicateObjects: false, compat: "yaml-1.1" })).join("---\n");

export const sources = (files) => Object.entries(files).map(([path, content]) => ({ path, content }));

export const readFiles = (files, context = {}) => readInput(sources(files), { context: sources(context) });

export const read = (content) => readFiles({ "app.yaml": content });

export const errors = ({ diagnostics }) => diagnostics.filter(({ severity }) => severity === "error");

export const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);
