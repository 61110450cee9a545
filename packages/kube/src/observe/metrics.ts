import type { ActionEvent, Failure, Kind, KubeObject, Rollout, RolloutStatus } from "@rollstate/core";
import { isKind, KINDS, namespaceOf } from "@rollstate/core/internal";
import { Counter, collectDefaultMetrics, Gauge, Registry } from "prom-client";
import manifest from "../../package.json" with { type: "json" };
import type { Client } from "../api/client.ts";
import type { WriteResult } from "../api/execute.ts";
import type { ClientRequest } from "../api/transport.ts";
import { durationsIn } from "./durations.ts";
import { OBJECT_GAUGES, type ObjectGauge } from "./gauges.ts";
import { EVENT_COUNTERS, heading, sample, Tally } from "./series.ts";
import type { Page } from "./server.ts";

const OBJECT_LABELS = ["namespace", "name"];
const VERBS = { GET: "Get", POST: "Create", PUT: "Update", PATCH: "Patch", DELETE: "Delete" } as const;
const RESOURCE_PATH = /^\/(?:api|apis\/[^/]+)\/[^/]+\/(?:namespaces\/([^/]+)\/)?([^/?]+)(\/[^/?]+)?/;

/** What there is to see while this process leads. */
export interface Watched {
  objectsOf(kind: Kind): readonly KubeObject[];
  readonly queueDepth: number;
}

function labelsOf(object: KubeObject): Record<string, string> {
  return { namespace: namespaceOf(object), name: object.metadata.name };
}

function linesOf({ name, samples }: ObjectGauge, object: KubeObject): string {
  try {
    // Two metrics of a run may have one name, and Prometheus refuses a series that comes twice.
    const bySeries = new Map(samples(object).map((each) => [JSON.stringify(each[0]), each]));
    return [...bySeries.values()].map(([own, value]) => sample(name, { ...labelsOf(object), ...own }, value)).join("");
  } catch {
    // A CRD need not check a spec. A pass reports such an object, and it must not fail the whole page.
    return "";
  }
}

function describe({ method, path }: ClientRequest): Record<string, string> {
  const [, namespace = "", kind = "Unknown", name] = RESOURCE_PATH.exec(path) ?? [];
  const reading = path.includes("watch=true") ? "Watch" : "List";
  // Names come and go without end, and each would stay as a series.
  return { kind, namespace, name: "N/A", verb: method === "GET" && !name ? reading : VERBS[method] };
}

/** Prometheus metrics. An object's series go when it does. */
export class Metrics {
  private readonly registry = new Registry();
  private readonly registers = [this.registry];
  /** By uid. */
  private readonly tallies = [
    { prefix: "rollout", kind: KINDS.rollout },
    { prefix: "experiment", kind: KINDS.experiment },
    { prefix: "analysis_run", kind: KINDS.analysisRun },
  ].map((family) => ({ ...family, byUid: new Map<string | undefined, Tally>() }));
  private requests: Counter | undefined;
  private readonly failures = this.counter(
    "rollstate_reconcile_failures_total",
    "Passes that a user's router, or else a bug in rollstate, made fail.",
    ["kind", "plugin"],
  );
  private readonly durations = durationsIn(this.registry);

  constructor(private readonly watched: () => Watched | undefined) {
    const { registers } = this;
    collectDefaultMetrics({ register: this.registry });
    const help = "The running version.";
    const info = new Gauge({ name: "argo_rollouts_controller_info", help, labelNames: ["version"], registers });
    info.set({ version: `rollstate-${manifest.version}` }, 1);
    this.addGauge("rollstate_leader", "1 while this process runs passes.", () => Number(watched() !== undefined));
    this.addGauge("rollstate_queue_depth", "Objects that wait for a pass.", () => watched()?.queueDepth ?? 0);
  }

  async page(): Promise<Page> {
    const { registry } = this;
    return {
      status: 200,
      text: await registry.metrics(),
      more: this.objectSeries(),
      contentType: registry.contentType,
    };
  }

  /** The same client, with its requests counted. */
  counting(client: Client): Client {
    const labels = ["kind", ...OBJECT_LABELS, "verb", "status_code"];
    this.requests ??= this.counter("controller_clientset_k8s_request_total", "Requests to the API server.", labels);
    const { requests } = this;
    return {
      ...client,
      async send(request, options) {
        let status = 0;
        try {
          const response = await client.send(request, options);
          status = response.status;
          return response;
        } finally {
          requests.inc({ ...describe(request), status_code: status });
        }
      },
    };
  }

  passed(object: KubeObject, seconds: number, failed: boolean): void {
    this.tallyOf(object)?.passed(seconds, failed);
  }

  failed({ kind }: KubeObject, { plugin = "" }: Failure): void {
    this.failures.inc({ kind, plugin });
  }

  recorded(object: KubeObject, { type, reason }: ActionEvent): void {
    if (isKind(object, KINDS.rollout)) this.tallyOf(object)?.count("rollout_events_total", type, reason);
  }

  /** One attempt at a notification. As in Argo, no label has the kind, so only a Rollout's are counted. */
  notified(object: KubeObject, { type, reason }: Omit<ActionEvent, "message">, seconds: number, isSent: boolean): void {
    const tally = isKind(object, KINDS.rollout) ? this.tallyOf(object) : undefined;
    tally?.count(isSent ? "notification_send_success" : "notification_send_error", type, reason);
    tally?.sent(seconds);
  }

  /** `object` is as it was before the write. */
  wrote(object: KubeObject, { action, outcome }: WriteResult): void {
    if (action.type !== "UpdateStatus" || outcome.kind !== "applied" || !isKind(object, KINDS.rollout)) return;
    const status: RolloutStatus = action.field ? Reflect.get(action.status, action.field) : action.status;
    this.durations((object as Rollout).status ?? {}, status);
  }

  forget({ metadata }: KubeObject): void {
    for (const { byUid } of this.tallies) byUid.delete(metadata.uid);
  }

  private tallyOf(object: KubeObject): Tally | undefined {
    const byUid = this.tallies.find(({ kind }) => isKind(object, kind))?.byUid;
    if (byUid?.has(object.metadata.uid) === false) byUid.set(object.metadata.uid, new Tally(labelsOf(object)));
    return byUid?.get(object.metadata.uid);
  }

  private counter(name: string, help: string, labelNames: readonly string[]): Counter {
    return new Counter({ name, help, labelNames, registers: this.registers });
  }

  private addGauge(name: string, help: string, read: () => number): void {
    const gauge: Gauge = new Gauge({ name, help, registers: this.registers, collect: () => gauge.set(read()) });
  }

  private *objectSeries(): Iterable<string> {
    yield* this.gaugeSeries();
    // Copied first: an object that is made again during the scrape must not be in it twice.
    const families = this.tallies.map(({ prefix, byUid }) => ({ prefix, tallies: [...byUid.values()] }));
    for (const { prefix, tallies } of families) {
      yield heading(`${prefix}_reconcile`, "histogram", "Seconds that a pass took.");
      for (const tally of tallies) yield tally.passes.lines(`${prefix}_reconcile`, tally.labels);
      yield heading(`${prefix}_reconcile_error`, "counter", "Passes that failed.");
      for (const { labels, failedPasses } of tallies)
        if (failedPasses > 0) yield sample(`${prefix}_reconcile_error`, labels, failedPasses);
    }
    const all = families.flatMap(({ tallies }) => tallies);
    for (const [name, help] of Object.entries(EVENT_COUNTERS)) {
      yield heading(name, "counter", help);
      for (const tally of all) yield* tally.counted(name);
    }
    yield heading("notification_send", "histogram", "Seconds that an attempt to send a notification took.");
    for (const { sends, labels } of all) if (sends) yield sends.lines("notification_send", labels);
  }

  private *gaugeSeries(): Iterable<string> {
    const objects = new Map<Kind, readonly KubeObject[]>();
    for (const kind of new Set(OBJECT_GAUGES.flatMap(({ kinds }) => kinds)))
      objects.set(kind, this.watched()?.objectsOf(kind) ?? []);
    for (const gauge of OBJECT_GAUGES) {
      yield heading(gauge.name, "gauge", gauge.help);
      for (const object of gauge.kinds.flatMap((kind) => objects.get(kind) ?? [])) yield linesOf(gauge, object);
    }
  }
}
