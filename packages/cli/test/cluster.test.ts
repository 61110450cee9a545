import { Command } from "commander";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { parseAllDocuments } from "yaml";
import { folderOf, kubeconfigOf, serverOf } from "../../kube/test/adapter/support.ts";
import { registerClusterCommands } from "../src/cluster/commands.ts";
import { standingOf } from "../src/cluster/standing.ts";
import { status } from "../src/cluster/status.ts";

async function rollstate(...args: string[]): Promise<string> {
  const program = new Command().exitOverride().configureOutput({ writeErr() {} });
  registerClusterCommands(program);
  let printed = "";
  const write = vi.spyOn(process.stdout, "write").mockImplementation((text) => {
    printed += text;
    return true;
  });
  await program.parseAsync(args, { from: "user" }).finally(() => write.mockRestore());
  return printed;
}

function dumpOf(...items: object[]): string {
  return folderOf({ "dump.json": { apiVersion: "v1", kind: "List", items } })("dump.json");
}

function rollout(name: string, canary: object = {}, annotations: object = {}) {
  const container = { name: "app", image: "web:v1", envFrom: [{ secretRef: { name: "key" } }] };
  const template = { metadata: { labels: { app: name } }, spec: { containers: [container] } };
  return {
    apiVersion: "argoproj.io/v1alpha1",
    kind: "Rollout",
    metadata: { name, namespace: "shop", uid: name, generation: 2, annotations },
    spec: { replicas: 2, selector: { matchLabels: { app: name } }, template, strategy: { canary } },
  };
}

describe("status", () => {
  const settled = { observedGeneration: "2", phase: "Healthy" };
  const phaseOf = (status, workload?) => standingOf({ ...rollout("web"), status }, workload).phase;

  test("does not trust a phase from before the latest edit or command", () => {
    expect(phaseOf(settled)).toBe("Healthy");
    expect(phaseOf(undefined)).toBe("Progressing");
    expect(phaseOf({ ...settled, observedGeneration: "1" })).toBe("Progressing");
    expect(phaseOf({ ...settled, phase: "Paused", controllerPause: true })).toBe("Progressing");

    const aborted = { ...settled, phase: "Degraded", message: "RolloutAborted: no", abortedAt: "2030-01-01T00:00:00Z" };
    expect(phaseOf({ ...aborted, abort: true })).toBe("Degraded");
    expect(phaseOf({ ...aborted, abort: false })).toBe("Progressing");

    const workload = { metadata: { generation: 5 } };
    expect(phaseOf({ ...settled, workloadObservedGeneration: "5" }, workload)).toBe("Healthy");
    expect(phaseOf({ ...settled, workloadObservedGeneration: "4" }, workload)).toBe("Progressing");
  });
});

describe("status --timeout", () => {
  const inPhase = (phase: string) => ({ ...rollout("web"), status: { observedGeneration: "2", phase } });

  /** The first read finds a paused Rollout. `later` answers all that follows. */
  async function statusOf(later, timeout = "200ms", user = {}) {
    const { url, requests } = await serverOf((request, response) =>
      requests.length === 1 ? [200, inPhase("Paused")] : later(request, response),
    );
    const writes = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write").mockReturnValue(true));
    onTestFinished(() => {
      for (const write of writes) write.mockRestore();
    });
    return status("web", { kubeconfig: folderOf({ config: kubeconfigOf(url, user) })("config"), watch: true, timeout });
  }

  test.for([
    ["Paused", 3],
    ["Healthy", 0],
    ["Degraded", 1],
  ])("ends on a fresh read, even if the watch is silent: %s", async ([phase, exitCode]) => {
    expect(await statusOf(({ path }) => path.endsWith("/web") && [200, inPhase(phase)])).toBe(exitCode);
  });

  test("follows the watch to the first final phase", async () => {
    const change = (phase: string) => `${JSON.stringify({ type: "MODIFIED", object: inPhase(phase) })}\n`;
    const later = ({ query }, response) => {
      if (query.watch) return void response.write(["Progressing", "Degraded", "Healthy"].map(change).join(""));
      return query.limit ? [200, { metadata: { resourceVersion: "1" }, items: [inPhase("Paused")] }] : [404, {}];
    };
    expect(await statusOf(later, "0")).toBe(1);
  });

  test.for([
    ["goes down", (_, response) => void response.destroy(), "no answer from the API server"],
    ["only fails", () => [503, { message: "shutting down" }], "shutting down"],
    ["falls silent", () => {}, "no answer within 200ms"],
  ])("cannot tell if the API server %s after the first read", async ([, later, message]) => {
    await expect(statusOf(later)).rejects.toThrow(message);
  });

  test("cannot tell if the exec plugin hangs", async () => {
    const exec = { command: process.execPath, args: ["-e", "setTimeout(() => {}, 50_000)"] };
    await expect(statusOf(() => {}, "1ms", { exec })).rejects.toThrow(/no answer within 1ms.*exec plugin/);
  });
});

/** Every path in some JSON, with the type found there. */
function fieldsOf(value: unknown, path = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, `${path}[]`));
  if (typeof value !== "object" || value === null) return [`${path}: ${value === null ? "null" : typeof value}`];
  return Object.entries(value).flatMap(([key, item]) => fieldsOf(item, path ? `${path}.${key}` : key));
}

describe("explain --file", () => {
  test("keeps its JSON fields, on which scripts depend", async () => {
    const named = (apiVersion: string, kind: string, name: string, fields: object, metadata = {}) => ({
      apiVersion,
      kind,
      metadata: { name, namespace: "shop", ...metadata },
      ...fields,
    });
    const routing = { stableService: "stable", canaryService: "canary", trafficRouting: { smi: {} } };
    const web = rollout("web", { ...routing, steps: [{ setWeight: 50 }, { pause: {} }] });
    const replicaSet = (hash: string, revision: string, image: string, annotations = {}) => {
      const labels = { app: "web", "rollouts-pod-template-hash": hash };
      const containers = [{ ...web.spec.template.spec.containers[0], image }];
      const spec = {
        replicas: 2,
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers } },
      };
      const ownerReferences = [
        { apiVersion: web.apiVersion, kind: "Rollout", name: "web", uid: "web", controller: true },
      ];
      const status = { replicas: 2, readyReplicas: 2, availableReplicas: 2 };
      const metadata = {
        labels,
        ownerReferences,
        annotations: { "rollout.argoproj.io/revision": revision, ...annotations },
      };
      return named("apps/v1", "ReplicaSet", `web-${hash}`, { spec, status }, metadata);
    };
    const analysing = (templateName: string) => ({ steps: [{ analysis: { templates: [{ templateName }] } }] });
    const metrics = [
      { name: "errors", successCondition: "result <", provider: { web: { url: "http://metrics.test" } } },
    ];
    const dump = dumpOf(
      { ...web, status: { stableRS: "b" } },
      replicaSet("a", "1", "web:old", { "scale-down-deadline": "2030-01-01T00:01:00Z" }),
      replicaSet("b", "2", "web:v0"),
      ...["stable", "canary"].map((name) =>
        named("v1", "Service", name, { spec: { selector: { app: "web", "rollouts-pod-template-hash": "b" } } }),
      ),
      rollout("lacking", analysing("gone")),
      rollout("misled", analysing("torn")),
      named(web.apiVersion, "AnalysisTemplate", "torn", { spec: { metrics } }),
    );

    const printed = JSON.parse(
      await rollstate("explain", "-f", dump, "--at", "2030-01-01T00:00:00Z", "--format", "json"),
    );
    expect(Object.keys(printed)).toEqual(["rollouts"]);
    expect(printed.rollouts.map(({ warnings }) => warnings)).toEqual(Array(3).fill(expect.any(Array)));
    const fields = printed.rollouts.flatMap(({ warnings: _, ...account }) => fieldsOf(account));
    expect([...new Set(fields)].sort()).toMatchInlineSnapshot(`
      [
        "actions[].at: string",
        "actions[].reason: string",
        "actions[].target: string",
        "actions[].type: string",
        "deadlines[].replicaSet: string",
        "deadlines[].state: string",
        "deadlines[].until: string",
        "message: string",
        "name: string",
        "namespace: string",
        "phase: string",
        "problems[].cause.message: string",
        "problems[].cause.object.apiVersion: string",
        "problems[].cause.object.kind: string",
        "problems[].cause.object.name: string",
        "problems[].cause.object.namespace: string",
        "problems[].cause.path[]: number",
        "problems[].cause.path[]: string",
        "problems[].message: string",
        "problems[].missing.apiVersion: string",
        "problems[].missing.kind: string",
        "problems[].missing.name: string",
        "problems[].missing.namespace: string",
        "problems[].path[]: number",
        "problems[].path[]: string",
        "revisions[].replicaSet: string",
        "revisions[].replicas: number",
        "revisions[].role: string",
        "state: string",
        "step.index: number",
        "step.state: string",
        "substate: string",
        "switches[].name: string",
        "switches[].state: string",
        "waitingFor[].message: string",
        "waitingFor[].on: string",
        "waitingFor[].until: string",
      ]
    `);
  });

  test("explains each Rollout, or the named one", async () => {
    const dump = dumpOf(rollout("web"), rollout("torn", { stableService: "gone" }));
    expect(await rollstate("explain", "-f", dump)).toMatch(
      /shop\/web is Progressing.*CreateReplicaSet.*shop\/torn is Degraded/s,
    );
    expect(await rollstate("explain", "torn", "-f", dump)).toMatch(
      /^shop\/torn.*Problems +spec.strategy.canary.stableService/s,
    );
    await expect(rollstate("explain", "web", "-n", "other", "-f", dump)).rejects.toThrow(
      'no Rollout "web" in the namespace "other"',
    );
    await expect(rollstate("explain", "-f", dump, "--at", "5")).rejects.toThrow("is not a time");
  });

  test("knows the plugins of a --plugin module", async () => {
    const dump = dumpOf(rollout("web", { steps: [{ plugin: { name: "acme/gate" } }] }));
    const source = 'export const plugins = { steps: [{ name: "acme/gate", run: () => ({ phase: "Running" }) }] }';
    const module = folderOf({ "gate.mjs": source })("gate.mjs");
    expect(await rollstate("explain", "-f", dump)).toMatch(/is Degraded.*acme\/gate/);
    expect(await rollstate("explain", "-f", dump, "--plugin", module)).toContain("is Progressing");
  });

  test("exits 2 if the pass fails", async () => {
    const dump = dumpOf(rollout("web", { trafficRouting: { plugins: { mesh: {} } } }));
    const source = `const down = () => { throw new Error("down") };
      export const plugins = { routers: [{ name: "mesh", needs: down, read: down, setWeights: down }] }`;
    const module = folderOf({ "mesh.mjs": source })("mesh.mjs");
    expect(await rollstate("explain", "-f", dump, "--plugin", module)).toContain('router "mesh" threw');
    expect(process.exitCode).toBe(2);
    process.exitCode = undefined;
  });

  test("never prints a Secret that is about to be copied", async () => {
    const secret = {
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name: "key", namespace: "shop" },
      data: { a: "aHVudGVyMg==" },
    };
    const dump = dumpOf(rollout("web", {}, { "rollstate/track-secrets": "true" }), secret);
    const printed = await rollstate("explain", "-f", dump, "--format", "json");
    expect(JSON.parse(printed).rollouts[0].actions.map(({ type }) => type)).toContain("CreateConfigCopy");
    expect(printed).not.toContain(secret.data.a);
  });
});

test("install takes each flag of the controller but those of a kubeconfig or of Argo's, and the controller reads them as given", async () => {
  function commandNamed(name) {
    const program = new Command();
    registerClusterCommands(program);
    return program.commands.find((command) => command.name() === name);
  }
  const ownOnly = ["--kubeconfig", "--context", "--drop-in"];
  const flags = commandNamed("controller").options.filter(({ long, hidden }) => !hidden && !ownOnly.includes(long));
  const given = flags.flatMap((option, index) => {
    if (option.isBoolean()) return option.long;
    if (option.long === "--aws-target-group-binding-api-version") return `${option.long}=eks.amazonaws.com/v1`;
    const values = option.argChoices ?? (option.optional ? ["false"] : [100 + index, 200 + index]);
    return values.map((value) => `${option.long}=${value}`);
  });
  const printed = await rollstate("install", ...given, "--env", "NO_PROXY=a=b,c");
  const [{ args, env }] = parseAllDocuments(printed).at(-1).toJS().spec.template.spec.containers;
  const readFrom = (words) => {
    const command = commandNamed("controller");
    command.parseOptions(words);
    return command.opts();
  };
  expect(readFrom(args.slice(1))).toEqual(readFrom(given));
  expect(readFrom(given)).toMatchObject({ ownNamespaceOnly: true, leaderElect: false, allowHost: { length: 2 } });
  expect(env).toEqual([{ name: "NO_PROXY", value: "a=b,c" }]);
});

test("install prints YAML that kubectl reads as meant", async () => {
  const documents = parseAllDocuments(await rollstate("install", "-n", "no"), { version: "1.1" });
  expect(documents.at(-1).toJS()).toMatchObject({ kind: "Deployment", metadata: { namespace: "no" } });
});

test.for([
  [["controller", "--leader-elect=maybe"], "true or false"],
  [["controller", "--metrics-port", "70000"], "from 0 to 65535"],
  [["controller", "--watch-namespace="], "not empty"],
  [["controller", "--instance-id="], "not empty"],
  [["undo", "web", "--to-revision", "-1"], "whole number"],
  [["status", "web", "--timeout", "soon"], "not a duration"],
  [["explain"], "name a Rollout"],
])("%j is refused before any cluster is called", async ([args, message]) => {
  await expect(rollstate(...args, "--kubeconfig", "/nonexistent")).rejects.toThrow(message);
});

test("a full promotion that the order holds says so", async () => {
  const held = rollout("web", { steps: [{ pause: {} }] }, { "rollstate/after": "api" });
  const { url } = await serverOf(({ path }) => {
    if (path.includes("/rollouts/web")) return [200, held];
    return path.includes("/namespaces/") && path.endsWith("s") ? [200, { metadata: {}, items: [] }] : [404, {}];
  });
  const warn = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => warn.mockRestore());
  const kubeconfig = folderOf({ config: kubeconfigOf(url) })("config");
  await rollstate("promote", "--full", "web", "-n", "shop", "--kubeconfig", kubeconfig);
  expect(warn).toHaveBeenCalledWith(expect.stringContaining('the update is waiting for Rollout "api"'));
});
