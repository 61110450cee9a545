import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { KINDS, LABELS, pathOf } from "@rollstate/core/internal";
import { connect } from "@rollstate/kube";
import { bodyOf, readList, watch } from "@rollstate/kube/internal";
import { test as base, expect, inject, vi } from "vitest";
import { ADMIN, type Address, writeKubeconfig } from "./control-plane.ts";
import { kubelet } from "./kubelet.ts";
import { podTemplate } from "./manifests.ts";
import { CLI, launch, output, run } from "./processes.ts";

export const SPLIT = { apiVersion: "split.smi-spec.io/v1alpha2", kind: "TrafficSplit" };
const MIRRORED = [
  KINDS.rollout,
  KINDS.replicaSet,
  KINDS.service,
  KINDS.pod,
  KINDS.experiment,
  KINDS.analysisRun,
  SPLIT,
];

export const imageOf = (holder) => holder.spec.template.spec.containers[0].image;

/** A namespace on a real control plane, with a kubelet's stand-in and the means to run controllers for it. */
export class World {
  readonly namespace = `test-${randomBytes(4).toString("hex")}`;
  readonly kubeconfig: string;
  client;
  /** From now on, at most so many pods of an image are ready. */
  limitReady: (image: string, count?: number) => void;
  private readonly changes = [];
  private readonly objects = new Map();
  private readonly controllers = [];
  private readonly closing = new AbortController();

  /** `scope` goes to both `install` and `controller`. */
  constructor(
    readonly plane: Address,
    private readonly scope = ["--watch-namespace", this.namespace],
  ) {
    this.kubeconfig = writeKubeconfig(plane, this.namespace, ADMIN, this.namespace);
  }

  async open(createKubelet = kubelet) {
    this.client = await connect({ kubeconfig: this.kubeconfig });
    const body = { metadata: { name: this.namespace } };
    bodyOf(await this.client.send({ method: "POST", path: "/api/v1/namespaces", body }));
    await Promise.all(MIRRORED.map((kind) => this.mirror(kind)));
    const { limitReady, sync } = createKubelet(this.client, () => this.all(KINDS.pod), this.closing.signal);
    this.limitReady = limitReady;
    const timer = setInterval(sync, 100);
    this.closing.signal.addEventListener("abort", () => clearInterval(timer));
    return this;
  }

  async close() {
    await Promise.all(this.controllers.map((controller) => controller.stop()));
    this.closing.abort();
    this.client.close();
  }

  private mirror(kind) {
    const changed = (change) => {
      this.changes.push(change);
      if (change.deleted) this.objects.delete(change.object.metadata.uid);
      else this.objects.set(change.object.metadata.uid, change.object);
    };
    return new Promise<void>((resolve) => {
      const listed = ({ objects }) => {
        for (const { metadata } of this.all(kind)) this.objects.delete(metadata.uid);
        for (const object of objects) changed({ object, deleted: false });
        resolve();
      };
      const target = { ...kind, namespace: this.namespace };
      void watch(this.client, target, { listed, changed, failed() {} }, { signal: this.closing.signal });
    });
  }

  /** The objects of one of the mirrored kinds, as a watch shows them. */
  all({ kind }) {
    return [...this.objects.values()].filter((object) => object.kind === kind);
  }

  /** Every change of the mirrored kinds, in the API server's order. */
  history() {
    return this.changes.toSorted((a, b) => a.object.metadata.resourceVersion - b.object.metadata.resourceVersion);
  }

  /** The objects of any kind, read now. */
  async list(kind) {
    return (await readList(this.client, { ...kind, namespace: this.namespace })).objects;
  }

  async create(...objects) {
    for (const body of objects) {
      const path = pathOf({ ...body, namespace: body.kind === "CustomResourceDefinition" ? "" : this.namespace });
      bodyOf(await this.client.send({ method: "POST", path, body }));
    }
  }

  async merge(kind, name: string, body: object, subresource = "") {
    const path = pathOf({ ...kind, namespace: this.namespace, name }) + subresource;
    return bodyOf(await this.client.send({ method: "PATCH", path, contentType: "application/merge-patch+json", body }));
  }

  async remove(kind, name: string) {
    bodyOf(await this.client.send({ method: "DELETE", path: pathOf({ ...kind, namespace: this.namespace, name }) }));
  }

  deploy(image: string, kind = KINDS.rollout, name = "web") {
    return this.merge(kind, name, { spec: { template: { spec: podTemplate(image).spec } } });
  }

  /** A Rollout at a glance, with revisions named by image. Poll it with `toMatchObject`. */
  view(name = "web") {
    const rollout = this.all(KINDS.rollout).find(({ metadata }) => metadata.name === name);
    const status = rollout?.status?.observedGeneration === `${rollout?.metadata.generation}` ? rollout.status : {};
    const owned = this.all(KINDS.replicaSet).filter(({ metadata }) => metadata.ownerReferences?.[0].name === name);
    const stable = owned.find(({ metadata }) => metadata.labels[LABELS.podTemplateHash] === status.stableRS);
    const running = owned.filter(({ spec }) => spec.replicas > 0);
    return {
      phase: status.phase,
      message: status.message,
      step: status.currentStepIndex,
      stable: stable && imageOf(stable),
      /** As `web:v1=3 web:v2=1`. */
      pods: running
        .map((set) => `${imageOf(set)}=${set.spec.replicas}`)
        .sort()
        .join(" "),
    };
  }

  /** Waits until `view()` has these fields. */
  async until(wanted: object, name = "web") {
    await vi.waitFor(() => expect(this.view(name)).toMatchObject(wanted), { timeout: 60_000, interval: 100 });
  }

  /** Runs `rollstate` as the administrator, in this namespace. */
  cli(...args: string[]) {
    return run(process.execPath, [CLI, ...args, "--kubeconfig", this.kubeconfig]);
  }

  kubectl(args: readonly string[], input = "") {
    return output(this.plane.kubectl, ["--kubeconfig", this.kubeconfig, ...args], input);
  }

  /** Applies what `rollstate install` prints, and gets the controller its token. `startController` does it unasked. */
  async install(...flags: string[]) {
    const { namespace, plane } = this;
    const printed = await output(process.execPath, [CLI, "install", "-n", namespace, ...this.scope, ...flags]);
    // The Deployment is checked but not made, as its pods would be in the tests' way.
    const documents = printed.split("---\n");
    await this.kubectl(["apply", "--dry-run=server", "-f", "-"], documents.pop());
    await this.kubectl(["apply", "-f", "-"], documents.join("---\n"));
    const account = (await this.list({ apiVersion: "v1", kind: "ServiceAccount" })).at(-1).metadata.name;
    writeFileSync(join(plane.folder, `${namespace}.token`), await this.kubectl(["create", "token", account]));
    const user = { tokenFile: `${namespace}.token` };
    this.controllerKubeconfig = writeKubeconfig(plane, `${namespace}-controller`, user, namespace);
  }

  /** A kubeconfig with no rights but those that `install` grants. */
  controllerKubeconfig: string | undefined;

  /** Later flags win over the defaults, which turn off the election and both ports. */
  async startController(...flags: string[]) {
    if (!this.controllerKubeconfig) await this.install();
    const quiet = ["--leader-elect=false", "--metrics-port=0", "--health-port=0", "--lease-namespace", this.namespace];
    const args = [CLI, "controller", "--kubeconfig", this.controllerKubeconfig, ...this.scope, ...quiet, ...flags];
    return this.startNode(args, { POD_NAMESPACE: this.namespace });
  }

  /** Runs a user's own controller, as if in the pod that `install` describes. */
  startProgram(...args: string[]) {
    return this.startBinary(process.execPath, ...args);
  }

  async startBinary(program: string, ...args: string[]) {
    if (!this.controllerKubeconfig) await this.install();
    return this.start(program, args, { KUBECONFIG: this.controllerKubeconfig, POD_NAMESPACE: this.namespace });
  }

  /** Runs a program that lasts no longer than the test. */
  startNode(args: readonly string[], environment = {}) {
    return this.start(process.execPath, args, environment);
  }

  private start(program: string, args: readonly string[], environment = {}) {
    const logFile = join(this.plane.folder, `${this.namespace}-${this.controllers.length}.log`);
    this.controllers.push(launch(program, args, logFile, environment));
    return this.controllers.at(-1);
  }

  /** What this namespace's controllers have logged. */
  log(): string {
    return this.controllers.map((controller) => controller.log()).join("");
  }

  /** The requests of this namespace's controllers, from the audit log. */
  requests() {
    const lines = readFileSync(join(this.plane.folder, "audit.log"), "utf8").split("\n").slice(0, -1);
    return lines
      .filter((line) => line.includes(`"system:serviceaccount:${this.namespace}:`))
      .map((line) => JSON.parse(line));
  }

  writes() {
    return this.requests().filter(({ verb }) => !["get", "list", "watch"].includes(verb));
  }
}

/** A concurrent test must take `expect` from its context. */
export const test = base.extend<{ world: World }>({
  async world({ onTestFailed }, use) {
    const world = await new World(inject("plane")).open();
    onTestFailed(() => {
      const statuses = [KINDS.rollout, KINDS.experiment].flatMap((kind) => world.all(kind)).map(({ status }) => status);
      console.log(`Statuses: ${JSON.stringify(statuses)}\nThe controller's log ends:\n${world.log().slice(-6000)}`);
    });
    await use(world);
    await world.close();
  },
});
