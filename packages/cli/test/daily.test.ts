import { execFileSync } from "node:child_process";
import type { ServerResponse } from "node:http";
import { KINDS, pluralOf } from "@rollstate/core/internal";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { folderOf, kubeconfigOf, serverOf } from "../../kube/test/adapter/support.ts";
import { SCRIPTS } from "../src/cluster/completion/scripts.ts";
import { podState } from "../src/cluster/view/pod.ts";
import { screenOn } from "../src/cluster/view/screen.ts";
import { shortDuration } from "../src/cluster/view/table.ts";
import { fromKubectl } from "../src/cluster/words.ts";
import { createProgram } from "../src/program.ts";

const NOW = Date.parse("2030-01-01T01:00:00Z");
const HASH = "rollouts-pod-template-hash";

function object(kind, name, fields = {}, owner?, metadata = {}) {
  const ownerReferences = owner && [
    { kind: owner.kind, name: owner.metadata.name, uid: owner.metadata.uid, controller: true },
  ];
  const creationTimestamp = new Date(NOW - 200_000).toISOString();
  return {
    ...kind,
    metadata: { name, namespace: "default", uid: name, creationTimestamp, ownerReferences, ...metadata },
    ...fields,
  };
}

const template = (image) => ({
  spec: { initContainers: [{ name: "init", image: "init:1" }], containers: [{ name: "app", image }] },
});
const ofRevision = (revision, hash?) => ({
  annotations: { "rollout.argoproj.io/revision": revision },
  labels: { [HASH]: hash },
});
const replicaSet = (name, image, replicas, owner, metadata) =>
  object(
    KINDS.replicaSet,
    name,
    { spec: { replicas, template: template(image) }, status: { replicas, availableReplicas: replicas } },
    owner,
    metadata,
  );

const steps = [{ setWeight: 25 }, { pause: {} }, { plugin: { name: "rollstate/job" } }];
const web = object(KINDS.rollout, "web", {
  spec: { replicas: 4, template: template("web:v2"), strategy: { canary: { steps } } },
  status: {
    phase: "Paused",
    message: "CanaryPauseStep",
    stableRS: "a",
    currentPodHash: "b",
    currentStepIndex: 1,
    replicas: 4,
  },
});
const canary = replicaSet("web-b", "web:v2", 1, web, ofRevision("10", "b"));
const trial = object(
  KINDS.experiment,
  "trial",
  { spec: { duration: "10m" }, status: { phase: "Running", availableAt: new Date(NOW - 60_000) } },
  web,
  ofRevision("10"),
);
const measurements = [{ phase: "Failed", metadata: { "job-name": "smoke.1" } }];
const run = object(
  KINDS.analysisRun,
  "smoke",
  { spec: {}, status: { phase: "Failed", metricResults: [{ successful: 2, failed: 1, measurements }] } },
  trial,
);
const crashing = { name: "app", restartCount: 3, state: { waiting: { reason: "CrashLoopBackOff" } } };
const OBJECTS = [
  web,
  canary,
  replicaSet("web-a", "web:v1", 3, web, ofRevision("9", "a")),
  replicaSet(
    "web-of-a-namesake",
    "web:v0",
    1,
    { ...web, metadata: { name: "web", uid: "gone" } },
    ofRevision("1", "z"),
  ),
  object(
    KINDS.pod,
    "web-b-1",
    { spec: template("web:v2").spec, status: { phase: "Running", containerStatuses: [crashing] } },
    canary,
  ),
  trial,
  replicaSet("trial-new", "web:v2", 1, trial, { annotations: { "experiment.argoproj.io/template-name": "new" } }),
  run,
  object(KINDS.job, "web-step", { status: { conditions: [{ type: "Complete", status: "True" }] } }, web, {
    labels: { [HASH]: "b" },
  }),
];

/** An API server that holds these objects and accepts any write, unless `intercept` answers. */
async function clusterOf(objects, intercept = (_request, _response) => undefined) {
  const { url, requests } = await serverOf((request, response) => {
    const [, plural, name] =
      /(?:\/namespaces\/[^/]+)?\/([a-z]+s)(?:\/([^/]+))?(?:\/status)?$/.exec(
        request.path.replace(/^\/apis?\/.*?v1[^/]*/, ""),
      ) ?? [];
    const items = objects.filter(
      ({ kind, metadata }) => pluralOf(kind) === plural && metadata.name === (name ?? metadata.name),
    );
    const answer = intercept(request, response);
    if (answer || request.query.watch) return answer;
    if (!plural) return [404, {}];
    return name ? [items[0] ? 200 : 404, items[0] ?? {}] : [200, { metadata: { resourceVersion: "1" }, items }];
  });
  const kubeconfig = folderOf({ config: kubeconfigOf(url) })("config");
  let printed = "";
  const spies = [
    vi.spyOn(Date, "now").mockReturnValue(NOW),
    ...[process.stdout, process.stderr].map((stream) =>
      vi.spyOn(stream, "write").mockImplementation((text) => {
        printed += text;
        return true;
      }),
    ),
  ];
  vi.stubEnv("KUBECONFIG", kubeconfig);
  vi.stubEnv("NO_COLOR", "1");
  onTestFinished(() => {
    for (const spy of spies) spy.mockRestore();
    vi.unstubAllEnvs();
  });
  return {
    writes: () => requests.filter(({ method }) => method !== "GET"),
    printed: () => printed,
    async rollstate(line) {
      printed = "";
      const program = createProgram();
      await program.parseAsync(fromKubectl(program, line.split(" ")), { from: "user" });
      return printed;
    },
  };
}

const change = (type, changed) => `${JSON.stringify({ type, object: changed })}\n`;
const forbidding =
  (plural) =>
  ({ path }) =>
    path.endsWith(plural) && [403, { message: `${plural} is forbidden` }];

describe("get", () => {
  test("shows all that a Rollout runs, the latest revision first", async () => {
    const { rollstate } = await clusterOf(OBJECTS);
    expect(await rollstate("get rollout web")).toMatchInlineSnapshot(`
      "Name:            web
      Namespace:       default
      Status:          ॥ Paused
      Message:         CanaryPauseStep
      Strategy:        Canary
        Step:          1/3
        SetWeight:     25
        ActualWeight:  25
      Images:          web:v1 (stable)
                       web:v2 (canary, Σ:new)
      Replicas:
        Desired:       4
        Current:       4
        Updated:       0
        Ready:         0
        Available:     0

      NAME                   KIND         STATUS              AGE    INFO
      ⟳ web                  Rollout      ॥ Paused            3m20s
      ├──# revision:10
      │  ├──⧉ web-b          ReplicaSet   ✔ Healthy           3m20s  canary
      │  │  └──□ web-b-1     Pod          ✖ CrashLoopBackOff  3m20s  ready:0/1,restarts:3
      │  ├──Σ trial          Experiment   ◌ Running           3m20s
      │  │  ├──⧉ trial-new   ReplicaSet   ✔ Healthy           3m20s
      │  │  └──α smoke       AnalysisRun  ✖ Failed            3m20s  ✔ 2,✖ 1
      │  │     └──⊞ smoke.1  Job          ✖ Failed
      │  └──⊞ web-step       Job          ✔ Successful        3m20s
      └──# revision:9
         └──⧉ web-a          ReplicaSet   ✔ Healthy           3m20s  stable
      "
    `);
    expect(await rollstate("get exp trial")).toMatch(
      /^Status: +◌ Running\nImages: +web:v2 \(Σ:new\)\n\nNAME.*\nΣ trial/m,
    );
  });

  test.for([
    ["in mid-update", "b", ["a", "b"], "25"],
    ["once promoted", "b", ["b", "b"], "100"],
    ["while a rollback has yet to move it", "a", ["a", "b"], "75"],
    ["while it still goes to a superseded canary", "c", ["a", "b"], "0"],
    ["through a Service that selects every pod", "b", [undefined, "b"], "unknown"],
  ])("gives the newest revision's part of a router's traffic %s", async ([, currentPodHash, hashes, expected]) => {
    const [stable, canary] = [75, 25].map((weight, index) => ({ weight, podTemplateHash: hashes[index] }));
    const routed = object(KINDS.rollout, "web", {
      spec: { strategy: { canary: { trafficRouting: { smi: {} } } } },
      status: { stableRS: hashes[0], currentPodHash, canary: { weights: { stable, canary } } },
    });
    expect(await (await clusterOf([routed])).rollstate("get ro web")).toContain(`ActualWeight:  ${expected}\n`);
  });

  test("does not let a run that was terminated pass for one that succeeded", async () => {
    const cut = { spec: { terminate: true }, status: { phase: "Successful" } };
    const { rollstate } = await clusterOf([web, { ...trial, ...cut }, { ...run, ...cut }]);
    expect(await rollstate("get ro web")).toMatch(/Σ trial .* terminated\n.*α smoke .* terminated\n/);
  });

  test("says what it may not read, and claims nothing that rests on it", async () => {
    const withoutPods = await (await clusterOf(OBJECTS, forbidding("pods"))).rollstate("get ro web");
    expect(withoutPods).toContain("warning: Pods could not be read: pods is forbidden");
    expect(withoutPods).toContain("stable,pods:3/3");
    expect(await (await clusterOf(OBJECTS, forbidding("replicasets"))).rollstate("get ro web")).toMatch(
      /ActualWeight: +unknown/,
    );
  });

  test("spells out the escapes in any text of the cluster's", async () => {
    const bad = "\x1b]0;x\x07\r";
    const objects = JSON.parse(
      JSON.stringify(OBJECTS).replace(
        /CanaryPauseStep|CrashLoopBackOff|web:v1|smoke\.1|Failed|Paused|"new/g,
        (text) => text + JSON.stringify(bad).slice(1, -1),
      ),
    );
    const { rollstate } = await clusterOf(objects, ({ path }) => path.endsWith("jobs") && [500, { message: bad }]);
    const printed = (await rollstate("get ro web")) + (await rollstate("list ro"));
    expect(printed.match(/\\u001b/g).length).toBeGreaterThanOrEqual(9);
    expect(printed.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  });

  test("--watch prints each new state, warns of a watch that fails, and ends when the Rollout does", async () => {
    let stream: ServerResponse;
    const { rollstate, printed } = await clusterOf(OBJECTS, ({ path, query }, response) => {
      if (query.watch && path.endsWith("rollouts")) stream = response;
      return query.watch && path.endsWith("pods") && [503, { message: "shutting down" }];
    });
    const watching = rollstate("get ro web -w").catch(({ message }) => message);
    await expect.poll(() => stream && printed()).toContain("Pods may be out of date: shutting down");
    stream.write(change("MODIFIED", { ...web, status: { ...web.status, phase: "Degraded" } }));
    await expect.poll(printed).toContain("✖ Degraded");
    stream.write(change("DELETED", web));
    expect(await watching).toBe("the Rollout was deleted");
  });

  test("keeps a frame within a terminal, long lines included", () => {
    vi.stubEnv("TERM", "xterm");
    onTestFinished(() => void vi.unstubAllEnvs());
    const write = vi.fn();
    const show = screenOn({ isTTY: true, rows: 5, columns: 30, write });
    for (const _ of [1, 2]) show(() => ["a", "b".repeat(40), "c", "d", "e"]);
    expect(write.mock.calls).toEqual([[expect.stringMatching(/a\nb+\n… and 3 more lines\n$/)]]);
  });

  const init = (name, state, fields = {}) => ({ name, state, ...fields });
  test.for([
    [{ phase: "Running", conditions: [{ type: "Ready", status: "True" }] }, "✔ Running 2/2"],
    [{ phase: "Running", initContainerStatuses: [init("mesh", {}, { started: true, ready: true })] }, "◌ Running 1/2"],
    [{ initContainerStatuses: [init("a", { terminated: { exitCode: 0 } }), init("mesh", {})] }, "◌ Init:1/2 0/2"],
    [{ initContainerStatuses: [init("a", { terminated: { exitCode: 7 } })] }, "✖ Init:ExitCode:7 0/2"],
    [
      { phase: "Pending", containerStatuses: [init("app", { waiting: { reason: "ErrImagePull" } })] },
      "✖ ErrImagePull 0/2",
    ],
    [{ phase: "Failed", reason: "Evicted" }, "✖ Evicted 0/2"],
  ])("puts a pod in a word (%#)", ([status, expected]) => {
    const spec = {
      initContainers: [{ name: "a" }, { name: "mesh", restartPolicy: "Always" }],
      containers: [{ name: "app" }],
    };
    const state = podState({ metadata: {}, spec, status });
    expect(`${state.mark.text} ${state.status} ${state.ready}/${state.containers}`).toBe(expected);
  });

  test("gives ages in at most two units", () => {
    expect([-5, 59, 60, 200, 725, 3660, 40 * 86_400].map((seconds) => shortDuration(seconds * 1000)).join()).toBe(
      "0s,59s,1m,3m20s,12m,1h1m,40d",
    );
  });
});

describe("list", () => {
  test("has the plugin's columns", async () => {
    const { rollstate } = await clusterOf([...OBJECTS, object(KINDS.rollout, "bare", { spec: {} })]);
    expect((await rollstate("list rollouts -A --timestamps")) + (await rollstate("list exp"))).toMatchInlineSnapshot(`
      "TIMESTAMP             NAMESPACE  NAME  STRATEGY  STATUS        STEP  SET-WEIGHT  READY  DESIRED  UP-TO-DATE  AVAILABLE
      2030-01-01T01:00:00Z  default    web   Canary    Paused        1/3   25          0/4    4        0           0
      2030-01-01T01:00:00Z  default    bare  unknown   Progressing   -     -           0/0    1        0           0
      NAME   STATUS        DURATION  REMAINING  AGE
      trial  Running       10m       9m         3m20s
      "
    `);
  });

  test("tells none from not allowed, and from no CRD", async () => {
    const { rollstate } = await clusterOf(
      [],
      (request) => forbidding("experiments")(request) || (request.path.includes("/old/") && [404, {}]),
    );
    expect(await rollstate("list ro")).toBe('No resources found in the namespace "default".\n');
    await expect(rollstate("list exp")).rejects.toThrow("Experiments could not be read: experiments is forbidden");
    await expect(rollstate("list ro -n old")).rejects.toThrow("its CRD is not installed");
  });

  test("--watch adds a line for each change that shows, until its reader leaves", async () => {
    const changes = [
      change("MODIFIED", web),
      change("MODIFIED", { ...web, status: { phase: "Healthy" } }),
      change("DELETED", web),
    ];
    const { rollstate, printed } = await clusterOf(
      [web],
      ({ query }, response) => void (query.watch && response.write(changes.join(""))),
    );
    const watching = rollstate("list ro -w");
    await expect.poll(printed).toContain("Deleted");
    process.stdout.listeners("error").at(-1)();
    expect(
      (await watching)
        .trim()
        .split("\n")
        .map((line) => line.split(/ +/)[2]),
    ).toEqual(["STATUS", "Paused", "Healthy", "Deleted"]);
  });
});

describe("set image", () => {
  const imagesOf = ({ spec }) => [...spec.initContainers, ...spec.containers].map(({ image }) => image);

  test.for([
    ["app=web:v3", ["init:1", "web:v3"]],
    ["*=all:1 init=init:2", ["init:2", "all:1"]],
  ])("%s is written again after a conflict", async ([changes, expected]) => {
    let conflicts = 1;
    const { rollstate, writes } = await clusterOf(
      [web],
      ({ method }) => method === "PUT" && conflicts-- > 0 && [409, {}],
    );
    expect(await rollstate(`set image web ${changes}`)).toBe("rollout web image updated\n");
    expect(writes().map(({ body }) => imagesOf(body.spec.template))).toEqual([expected, expected]);
  });

  test.for([
    [KINDS.deployment, (holder) => ({ spec: holder })],
    [KINDS.podTemplate, (holder) => holder],
  ])("goes to the workload that has the template (%#)", async ([kind, shaped]) => {
    const borrower = { ...web, spec: { workloadRef: { ...kind, name: "base" } } };
    const managedFields = [{ manager: "helm" }];
    const { rollstate, writes } = await clusterOf([
      borrower,
      object(kind, "base", shaped({ template: template("web:v1") }), undefined, { managedFields }),
    ]);
    expect(await rollstate("set image web app=web:v3")).toBe(`${kind.kind.toLowerCase()} base image updated\n`);
    expect(writes().map(({ body }) => body)).toEqual([object(kind, "base", shaped({ template: template("web:v3") }))]);
  });

  test("writes nothing if one container is unknown, or nothing changes", async () => {
    const { rollstate, writes } = await clusterOf([web]);
    await expect(rollstate("set image web app=web:v3 ap=web:v3")).rejects.toThrow(
      'no container "ap" (it has: init, app)',
    );
    await expect(rollstate("set image web app=")).rejects.toThrow("Give CONTAINER=IMAGE");
    expect(await rollstate("set image web app=web:v2")).toBe("rollout web needs no change\n");
    expect(writes()).toEqual([]);
  });
});

describe("a line that was written for the kubectl plugin", () => {
  const stopped = (name, owner?) => object(KINDS.experiment, name, { spec: { terminate: true } }, owner);
  const objects = [
    ...OBJECTS,
    object(KINDS.rollout, "rollout", { spec: {} }),
    object(KINDS.analysisRun, "live"),
    stopped("own"),
    stopped("its", web),
  ];
  const skipped = (currentStepIndex) => ({
    status: { currentStepIndex, pauseConditions: null, controllerPause: false },
  });
  const retried = { status: { abort: false } };

  test.for([
    ["restart web", { "rollouts/web": { spec: { restartAt: "2030-01-01T01:00:00Z" } } }],
    ["restart web -i 5m", { "rollouts/web": { spec: { restartAt: "2030-01-01T01:05:00Z" } } }],
    ["terminate ar smoke live", { "analysisruns/live": { spec: { terminate: true } } }],
    ["terminate Experiments trial", { "experiments/trial": { spec: { terminate: true } } }],
    [
      "retry exp trial own",
      { "experiments/trial": { status: null }, "experiments/own": { status: null, spec: { terminate: null } } },
    ],
    ["retry web", { "rollouts/web/status": retried }],
    ["retry rollout web", { "rollouts/web/status": retried }],
    ["retry rollout", { "rollouts/rollout/status": retried }],
    [
      "-n=default --loglevel debug promote --full=true web",
      { "rollouts/web/status": { status: { promoteFull: true } } },
    ],
    ["promote web --full=false -c", { "rollouts/web/status": skipped(2) }],
    ["promote web --skip-all-steps", { "rollouts/web/status": skipped(3) }],
  ])("%s", async ([line, expected]) => {
    const { rollstate, writes } = await clusterOf(objects);
    await rollstate(line);
    expect(Object.fromEntries(writes().map(({ path, body }) => [path.split("/default/")[1], body]))).toEqual(expected);
  });

  test("gives up on a silent server after --request-timeout", async () => {
    const { rollstate } = await clusterOf(objects, () => "no answer");
    await expect(rollstate("pause web --request-timeout=20ms")).rejects.toThrow("no answer within 20ms");
  });

  test("goes on past a name that is wrong, and then fails", async () => {
    const { rollstate, writes } = await clusterOf(objects);
    await expect(rollstate("abort wbe web")).rejects.toThrow('there is no Rollout "wbe"');
    expect(writes().map(({ body }) => body)).toEqual([{ status: { abort: true } }]);
  });

  test.for([
    ["retry experiment its", 'belongs to the Rollout "web"'],
    ["restart web --in soon", "is not a duration"],
    ["get pod web", "Give rollout or experiment."],
    ["promote web --full=maybe", "unknown option"],
    ["promote rollout -a", "has no steps to skip"],
    ["-n shop lint -f web.yaml", 'command "lint": use rollstate check'],
    ["create analysisrun --from smoke", "create an AnalysisRun with its metrics"],
    ["notifications template get", 'command "notifications": use rollstate check'],
    ["dashboard -p 3100", 'command "dashboard": use rollstate get'],
  ])("%s is refused", async ([line, message]) => {
    const { rollstate, writes } = await clusterOf(objects);
    await expect(rollstate(line)).rejects.toThrow(message);
    expect(writes()).toEqual([]);
  });

  test.for([
    ["-n get get ro web -w=true", "get -n get ro web --watch"],
    ["status web --watch=false -t 1m", "status web --no-watch -t 1m"],
    ["override window web --reason -w=false", "override window web --reason -w=false"],
    ["--context x check . --strict=false", "--context x check . --strict=false"],
    ["--namespaced --namespace list", "--namespaced --namespace list"],
  ])("%s is read as %s", ([line, expected]) => {
    expect(fromKubectl(createProgram(), line.split(" ")).join(" ")).toBe(expected);
  });
});

test.for([
  ["re", "retry restart"],
  ["get ", "rollout experiment"],
  ["get ro w", "web"],
  ["-n default terminate ar ", "smoke"],
  ["retry ", "rollout experiment web"],
  ["retry experiment ", "trial"],
  ["abort web ", ""],
  ["set image web ", "init=init:1 app=web:v2"],
  ["promote --f", "--full"],
  ["status --context=", "test"],
  ["--as me --as-group ops --insecure-skip-tls-verify=false pause ", "web"],
  ["explain --format ", "text json"],
  ["explain --file ", "paths"],
  ["explain --file=du", "paths"],
  ["check ", "paths"],
  ["status -n closed ", ""],
])("%j is completed with %j", async ([line, expected]) => {
  const { rollstate } = await clusterOf(OBJECTS, ({ path }) => path.includes("/closed/") && [403, {}]);
  const answer = (await rollstate(`__complete ${line}`)).replace(/(\t.*)?\n/g, " ").trim();
  expect(answer).toBe(expected === "paths" ? ":0" : `${expected} :4`.trim());
});

test.for([
  ["status --context=arn:aws:e", "e", "arn:aws:eks", "status|--context=arn:aws:e|", "eks"],
  ["set image web app=web:", "", "app=web:$(id)", "set|image|web|app=web:|", "\\$\\(id\\)"],
  ["get ro ", "", "web", "get|ro||", "web"],
])("bash completes %j from its last word break", ([line, word, candidate, asked, expected]) => {
  const script = `${SCRIPTS.bash("ours")}
    ours() { printf '%s|' "$@" >&3; printf '%s\\tmeaning\\n:4\\n' "$CANDIDATE"; }
    COMP_POINT=\${#COMP_LINE}; _rollstate ours "$WORD" 3>&1; printf '[%s]' "\${COMPREPLY[@]}"`;
  const env = { PATH: process.env.PATH, COMP_LINE: `ours ${line}`, WORD: word, CANDIDATE: candidate };
  expect(execFileSync("bash", ["--norc", "-c", script], { env, encoding: "utf8" })).toBe(
    `__complete|${asked}[${expected}]`,
  );
});
