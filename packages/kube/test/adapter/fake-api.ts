import { createReconciler } from "@rollstate/core";
import { KINDS, pathOf, pluralOf, refOf, targetOf } from "@rollstate/core/internal";
import { runController } from "@rollstate/kube";
import { expect, onTestFinished } from "vitest";
import { execute } from "../../../sim/src/cluster/api-server.ts";
import { emptyCluster } from "../../../sim/src/cluster/cluster.ts";
import { firstAbort } from "../../src/support/pause.ts";
import { memoryLog } from "./support.ts";

const PATH = /^\/(?:api|apis\/[^/]+)\/[^/]+(?:\/namespaces\/[^/]+)?\/([^/]+)(?:\/([^/]+))?$/;
export const object = (kind, name: string, fields = {}) => ({
  ...kind,
  metadata: { name, namespace: "ns" },
  ...fields,
});
export const label = (target, value: string) => ({
  type: "UpdateMetadata",
  reason: value,
  target: targetOf(target),
  patch: [{ op: "add", path: "/metadata/labels", value: { mark: value } }],
});
export const markOf = (found) => found?.metadata.labels?.mark;
export const eventually = (read) => expect.poll(read, { timeout: 20_000, interval: 10 });

/** The simulator's API server, with reads and watches added. `intercept` may answer in its place. */
export function apiOf(...objects) {
  const cluster = emptyCluster();
  const watchers = new Set();
  const api = {
    sent: [],
    /** While set, watches hear nothing. */
    lagging: false,
    intercept: undefined,
    all: () => [...cluster.objects.values()],
    get: (name: string) => api.all().find(({ metadata }) => metadata.name === name),
    create: (body) => api.write({ method: "POST", path: pathOf({ ...refOf(body), name: "" }), body }),
    /** Ends the lag, and the watches never hear what happened meanwhile. */
    skipChanges() {
      api.lagging = false;
      cluster.changes = [];
    },
    write(request) {
      const response = execute(cluster, request);
      if (!api.lagging) for (const change of cluster.changes.splice(0)) for (const hear of watchers) hear(change);
      return response;
    },
    async send(request, { signal, onLine } = {}) {
      api.sent.push(request);
      const answer = await api.intercept?.(request, { onLine });
      if (answer || request.method !== "GET") return answer ?? api.write(request);
      const [, plural, name] = PATH.exec(request.path.split("?")[0]) ?? [];
      const kind = Object.values(KINDS).find(({ kind }) => pluralOf(kind) === plural)?.kind;
      const items = api
        .all()
        .filter((found) => found.kind === kind && found.metadata.name === (name ?? found.metadata.name));
      if (!kind || name) return { status: items[0] ? 200 : 404, body: items[0] ?? { details: { name } } };
      if (!onLine) return { status: 200, body: { items, metadata: { resourceVersion: `${cluster.version}` } } };
      const hear = ({ object, deleted }) =>
        object.kind === kind && onLine(JSON.stringify({ type: deleted ? "DELETED" : "MODIFIED", object }));
      watchers.add(hear);
      await firstAbort([signal]);
      return { status: 200, body: "" };
    },
  };
  objects.forEach(api.create);
  return api;
}

export function run(api, parts, options = {}) {
  const stop = new AbortController();
  const log = memoryLog();
  const create = (plugins) => ({ ...createReconciler(plugins), ...parts });
  const done = runController({
    client: api,
    signal: stop.signal,
    lease: false,
    log,
    createReconciler: create,
    ...options,
  });
  const shutDown = () => Promise.resolve(stop.abort()).then(() => done);
  onTestFinished(shutDown);
  return { log, shutDown };
}
