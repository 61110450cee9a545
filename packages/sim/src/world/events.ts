// What each event of a scenario does to a world, time aside.
import type { ApiRequest, Command, KubeObject, PodTemplate, ReplicaSet, Rollout } from "@rollstate/core";
import { commandRequests } from "@rollstate/core";
import {
  type Container,
  formatTime,
  KINDS,
  LABELS,
  namespaceOf,
  parseDuration,
  pathOf,
  refOf,
} from "@rollstate/core/internal";
import { execute } from "../cluster/api-server.ts";
import { type Environment, findObject } from "../cluster/cluster.ts";
import { followUp, syncAll } from "../cluster/control-plane.ts";
import { copyOf, withEntry } from "../cluster/maps.ts";
import { imageOf, losePods, runsPods, startPods } from "../cluster/pods.ts";
import { freshController, watch } from "../controller/controller.ts";
import { type Faults, NO_FAULTS } from "../controller/faults.ts";
import { rememberOutside } from "../invariants/history.ts";
import { type EventValues, type ScenarioEvent, type Verb, verbOf } from "../scenario/scenario.ts";
import { answersTo, nameOf } from "../scenario/which.ts";
import { field, items, text } from "../view/fields.ts";
import { templateHolder, templateOf } from "../view/template.ts";
import { presentView, type Session } from "./world.ts";

/** The words "never", "forever" and "rest" are no duration, and stand for an endless one. */
export function msOf(duration: string): number {
  return Math.ceil(parseDuration(duration) ?? Infinity);
}

/** Why the event could not be carried out, if it could not. */
type Failure = string | undefined;

function request({ world }: Session, manager: string, ...requests: readonly ApiRequest[]): Failure {
  for (const each of requests) {
    const { status, body } = execute(world.cluster, each, manager);
    if (status >= 300) return text(body, "message");
    followUp(world.cluster);
  }
  return undefined;
}

function merging(object: KubeObject, body: object, subresource = ""): ApiRequest {
  return {
    method: "PATCH",
    path: pathOf(refOf(object)) + subresource,
    contentType: "application/merge-patch+json",
    body,
  };
}

function replacing(object: KubeObject, values: Record<string, unknown>): ApiRequest {
  const body = Object.entries(values).map(([path, value]) => ({ op: "add", path, value }));
  return { method: "PATCH", path: pathOf(refOf(object)), contentType: "application/json-patch+json", body };
}

function deleting(object: KubeObject): ApiRequest {
  return { method: "DELETE", path: pathOf(refOf(object)), contentType: "application/json", body: undefined };
}

/** An object that names no namespace goes into the Rollout's. */
export function inNamespaceOf(rollout: Rollout, object: KubeObject): KubeObject {
  if (object.metadata.namespace || object.kind === KINDS.clusterAnalysisTemplate.kind) return object;
  return { ...object, metadata: { ...object.metadata, namespace: namespaceOf(rollout) } };
}

export function create(session: Session, manifest: KubeObject): Failure {
  const body = inNamespaceOf(session.setup.rollout, manifest);
  const path = pathOf({ ...refOf(body), name: "" });
  return request(session, "kubectl-create", { method: "POST", path, contentType: "application/json", body });
}

/** Runs `act` on a named object, and on its manifest if it has one. */
function onObject(
  session: Session,
  which: EventValues["delete"],
  act: (object: KubeObject, manifest: KubeObject | undefined) => Failure,
): Failure {
  const object = [...session.world.cluster.objects.values()].findLast((each) => answersTo(which, each));
  if (!object) return `there is no ${nameOf(which)}`;
  return act(object, findObject(session.setup.manifests, object.kind, object.metadata.name));
}

const rolloutOf = (session: Session): Rollout => presentView(session).rollout;

function command(session: Session, name: Command): Failure {
  const rollout = rolloutOf(session);
  if (!rollout.spec?.strategy) return "the Rollout has no strategy";
  return request(session, "kubectl-argo-rollouts", ...commandRequests(name, rollout));
}

function editSpec(session: Session, spec: object, subresource = ""): Failure {
  return request(session, "kubectl-patch", merging(rolloutOf(session), { spec }, subresource));
}

function setTemplate(session: Session, manager: string, change: (template: PodTemplate) => PodTemplate): Failure {
  const holder = templateHolder(presentView(session));
  const template = holder && templateOf(holder);
  if (!holder || !template) return "the Rollout has no pod template";
  const path = holder.kind === KINDS.podTemplate.kind ? "/template" : "/spec/template";
  return request(session, manager, replacing(holder, { [path]: change(template) }));
}

function deploy(session: Session, image: string): Failure {
  return setTemplate(session, "kubectl-set", (template) => {
    const given = items(template, "spec", "containers") as readonly Container[];
    const containers = given.map((each, index) => (index === 0 ? { ...each, image } : each));
    return { ...template, spec: { ...template.spec, containers } };
  });
}

/** As Argo's plugin does it: the template comes back from its ReplicaSet, with all that the server filled in. */
function undo(session: Session): Failure {
  const numbered = presentView(session).revisions.filter(({ number }) => number !== undefined);
  const template = numbered.toSorted((a, b) => (b.number ?? 0) - (a.number ?? 0))[1]?.replicaSet.spec.template;
  if (!template) return "there is no earlier revision";
  const { [LABELS.podTemplateHash]: _, ...labels } = template.metadata?.labels ?? {};
  const restored = { ...template, metadata: { ...template.metadata, labels } };
  return setTemplate(session, "kubectl-argo-rollouts", () => restored);
}

function markStable(session: Session): Failure {
  const { rollout, stepCount } = presentView(session);
  const progress = { stableRS: rollout.status?.currentPodHash, ...(stepCount > 0 && { currentStepIndex: stepCount }) };
  const status = { ...progress, pauseConditions: null, controllerPause: null };
  return request(session, "rollouts-controller", merging(rollout, { status }, "/status"));
}

/** As a GitOps tool syncs. It leaves the replica count alone, as it is set up to beside an autoscaler. */
function revert(session: Session, object: KubeObject, manifest: KubeObject | undefined): Failure {
  if (!manifest) return `${object.kind} "${object.metadata.name}" is not among the manifests`;
  const replicas = field(object, "spec", "replicas");
  const spec = field(manifest, "spec") && { ...(field(manifest, "spec") as object), replicas };
  const values = {
    "/spec": spec,
    "/data": field(manifest, "data"),
    "/metadata/annotations": { ...object.metadata.annotations, ...manifest.metadata.annotations },
  };
  return request(session, "argocd-controller", replacing(object, values));
}

function recreate(session: Session, object: KubeObject, manifest: KubeObject | undefined): Failure {
  return request(session, "kubectl-replace", deleting(object)) ?? create(session, manifest ?? object);
}

function onWorkloads(
  { world }: Session,
  wanted: (each: ReplicaSet) => boolean,
  act: (each: ReplicaSet) => void,
): Failure {
  for (const object of world.cluster.objects.values()) if (runsPods(object) && wanted(object)) act(object);
  return undefined;
}

function setEnvironment({ world }: Session, change: (environment: Environment) => Partial<Environment>): Failure {
  const { cluster } = world;
  cluster.environment = { ...cluster.environment, ...change(cluster.environment) };
  syncAll(cluster);
  return undefined;
}

function setFaults({ world }: Session, change: (faults: Faults) => Partial<Faults>): Failure {
  world.faults = { ...world.faults, ...change(world.faults) };
  return undefined;
}

const after = ({ world }: Session, duration = "forever"): number => world.cluster.nowMs + msOf(duration);

function flap(session: Session, { image, every, times }: EventValues["flap"]): Failure {
  const { world } = session;
  const event = { losePods: { image, for: `${Math.ceil(msOf(every) / 2)}ms` } };
  const dates = Array.from({ length: times }, (_, turn) => ({ atMs: world.cluster.nowMs + turn * msOf(every), event }));
  world.agenda = [...world.agenda, ...dates];
  return undefined;
}

function crash(session: Session, downtime: string): Failure {
  session.world.controller = freshController(after(session, downtime));
  return undefined;
}

/** Ends every passing fault. Caps on ready pods and endless refusals stay: a rollout must cope with those. */
function heal(session: Session): Failure {
  const { world } = session;
  const { controller, cluster } = world;
  controller.inbox = controller.inbox.map(({ news }) => ({ news, atMs: cluster.nowMs }));
  if (controller.restartsMs !== undefined) controller.restartsMs = cluster.nowMs;
  world.agenda = [];
  const { inFlight, refusals } = world.faults;
  world.faults = { ...NO_FAULTS, inFlight, refusals: refusals.filter(({ untilMs }) => untilMs === Infinity) };
  return setEnvironment(session, () => ({ statusHeldUntilMs: 0 }));
}

type Effects = { readonly [V in Exclude<Verb, "wait" | "turn">]: (session: Session, value: EventValues[V]) => Failure };

const EFFECTS: Effects = {
  deploy,
  undo,
  promote: (session, how) => command(session, how === "full" ? "promote-full" : "promote"),
  abort: (session) => command(session, "abort"),
  retry: (session) => command(session, "retry"),
  pause: (session, paused) => editSpec(session, { paused }),
  scale: (session, replicas) => editSpec(session, { replicas }, "/scale"),
  restart: (session) => editSpec(session, { restartAt: formatTime(session.world.cluster.nowMs) }),
  markStable,
  patch: (session, value) =>
    onObject(session, value, (object) => request(session, "kubectl-patch", merging(object, copyOf(value.merge)))),
  create: (session, object) => create(session, copyOf(object)),
  delete: (session, value) => onObject(session, value, (object) => request(session, "kubectl", deleting(object))),
  recreate: (session, value) => onObject(session, value, (object, manifest) => recreate(session, object, manifest)),
  revert: (session, value) => onObject(session, value, (object, manifest) => revert(session, object, manifest)),
  ready: (session, { image, max }) =>
    setEnvironment(session, ({ readyCaps }) => ({ readyCaps: withEntry(readyCaps, image, max ?? Infinity) })),
  podStartup: (session, duration) => setEnvironment(session, () => ({ podStartupMs: msOf(duration) })),
  startPods: (session, { replicaSet, count }) =>
    onWorkloads(
      session,
      ({ metadata }) => metadata.name === replicaSet,
      (workload) => startPods(session.world.cluster, workload, count),
    ),
  losePods: (session, { image, count = Infinity, for: duration }) => {
    const { cluster } = session.world;
    const startupMs = duration === undefined ? cluster.environment.podStartupMs : msOf(duration);
    return onWorkloads(
      session,
      ({ spec }) => imageOf(spec.template) === image,
      (workload) => losePods(cluster, workload, count, startupMs),
    );
  },
  flap,
  statusLag: (session, duration) => setEnvironment(session, () => ({ statusHeldUntilMs: after(session, duration) })),
  metric: (session, script) =>
    setEnvironment(session, ({ metrics }) => ({ metrics: withEntry(metrics, script.name, script) })),
  crash,
  lag: (session, { kind, by, for: duration }) =>
    setFaults(session, ({ lags }) => ({
      lags: withEntry(lags, kind, { byMs: msOf(by), untilMs: after(session, duration) }),
    })),
  stall: (session, { kind, for: duration }) =>
    setFaults(session, ({ lags }) => ({ lags: withEntry(lags, kind, { untilMs: after(session, duration) }) })),
  fail: (session, fault) => setFaults(session, ({ failures }) => ({ failures: [...failures, fault] })),
  refuse: (session, { for: duration, ...which }) =>
    setFaults(session, ({ refusals }) => ({
      refusals: [...refusals, { ...which, untilMs: after(session, duration) }],
    })),
  lateTimers: (session, { by, for: duration }) =>
    setFaults(session, () => ({ lateTimers: { byMs: msOf(by), untilMs: after(session, duration) } })),
  heal,
};

/** Makes an event happen now, whatever its trigger. */
export function happen(session: Session, event: ScenarioEvent): Failure {
  const { world } = session;
  const verb = verbOf(event) as keyof Effects;
  const before = presentView(session);
  const failure = EFFECTS[verb](session, (event as EventValues)[verb] as never);
  world.history = rememberOutside(world.history, before, presentView(session), world.cluster.nowMs);
  session.report({ type: "event", event, ...(failure !== undefined && { failure }) });
  watch(world);
  return failure;
}
