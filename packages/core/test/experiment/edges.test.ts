// Experiments whose arms and analyses are not all at the same point, and objects that others have touched.
import { describe, expect, it } from "vitest";
import { armsOf, experimentProblems, experimentVerdict } from "../../src/experiment/index.ts";
import { LABELS } from "../../src/resources/keys.ts";
import { arm, at, experiment, Rig } from "./rig.ts";

const template = {
  apiVersion: "argoproj.io/v1alpha1",
  kind: "AnalysisTemplate",
  metadata: { name: "slo", namespace: "default" },
  spec: { metrics: [{ name: "errors", provider: { prometheus: { query: "errors" } } }] },
};
const analysis = (name, requiredForCompletion = false) => ({ name, templateName: "slo", requiredForCompletion });
const rigFor = (spec) => new Rig(experiment("x", spec), template);
const served = (name, fields = {}) => arm(name, { service: {}, ...fields });
const progress = (rig) => {
  const { status, reason } = rig.status("x").conditions.find(({ type }) => type === "Progressing");
  return `${status} ${reason}`;
};

function end(rig, run, status) {
  rig.get("AnalysisRun", run).status = status;
  return rig.settle();
}

function edit(rig, spec) {
  Object.assign(rig.get("Experiment", "x").spec, spec);
  return rig.settle();
}

describe("with one arm up and one short of pods", () => {
  const templates = [arm("a"), arm("b", { replicas: 2 })];

  it("neither the duration nor an analysis starts", () => {
    const rig = rigFor({ templates, duration: "1m", analyses: [analysis("slo")] });
    rig.podsMax = 1;
    expect(rig.settle().status("x")).not.toHaveProperty("availableAt");
    expect([rig.names("AnalysisRun"), progress(rig)]).toEqual([[], "True ReplicaSetUpdated"]);
  });

  it("the end of the duration is no success, and its progress deadline counts from the loss", () => {
    const rig = rigFor({ templates, duration: "1m", progressDeadlineSeconds: 100 }).settle().runUntil(30);
    rig.podsMax = 1;
    expect(rig.settle().runUntil(129).status("x").phase).toBe("Pending");
    const { phase, templateStatuses } = rig.runUntil(130).settle().status("x");
    expect([phase, progress(rig)]).toEqual(["Failed", "False ExperimentFailed"]);
    expect(templateStatuses[1].message).toContain("progressDeadlineSeconds");
  });
});

it("each pod that turns available starts the progress deadline afresh", () => {
  const rig = rigFor({ templates: [arm("a", { replicas: 3 })], progressDeadlineSeconds: 100 });
  rig.podsMax = 1;
  rig.settle().runUntil(90).podsMax = 2;
  expect(rig.settle().runUntil(189).status("x").phase).toBe("Pending");
  expect(rig.status("x").conditions[0].lastUpdateTime).toBe(at(90));
});

it("there is one timer, for the earliest of all that is due", () => {
  const rig = rigFor({ templates: [arm("a"), arm("b")], duration: "1h" }).settle();
  expect(edit(rig, { templates: [arm("a")] }).pass("x")).toMatchObject([
    { type: "WakeAt", at: new Date(at(30)).toISOString() },
  ]);
});

describe("analyses", () => {
  it("that are required are waited for, one by one, and each change is announced once", () => {
    const rig = end(rigFor({ analyses: [analysis("one", true), analysis("two", true)] }).settle(), "x-one", {
      phase: "Successful",
    });
    expect(rig.state("x")).toEqual({
      kind: "running",
      waitingFor: [{ on: "analysis", message: expect.stringContaining("'two'") }],
    });
    end(rig, "x-two", { phase: "Running" });
    expect(rig.events.filter((reason) => reason.startsWith("AnalysisRun"))).toEqual(
      ["Pending", "Pending", "Successful", "Running"].map((phase) => `AnalysisRun${phase}`),
    );
  });

  it("that nothing requires may be terminated without spoiling the Experiment", () => {
    const rig = rigFor({ duration: "1m", analyses: [analysis("slo")] }).settle();
    end(rig, "x-slo", { phase: "Successful", message: "Run Terminated" });
    expect(experimentVerdict(rig.runUntil(60).get("Experiment", "x")).kind).toBe("passed");
  });

  it("are neither started nor made again once it is terminated", () => {
    const rig = rigFor({ analyses: [analysis("slo")] }).settle();
    rig.remove(rig.get("AnalysisRun", "x-slo"));
    expect(edit(rig, { terminate: true }).status("x").analysisRuns).toMatchObject([{ analysisRun: "" }]);
  });

  it("are stopped, with an Event, when it ends", () => {
    const rig = rigFor({ analyses: [analysis("slo")] }).settle();
    expect(edit(rig, { terminate: true }).events).toContain("AnalysisRunTerminating");
  });

  it("take a new name after a retry, as the first run's is still there", () => {
    const rig = end(rigFor({ analyses: [analysis("slo")] }).settle(), "x-slo", { phase: "Failed" });
    rig.get("AnalysisRun", "x-slo").metadata.ownerReferences = [];
    delete rig.get("Experiment", "x").status;
    expect(rig.settle().names("AnalysisRun")).toEqual(["x-slo", "x-slo.1"]);
  });
});

it.each([
  ["Failed", "Warning"],
  ["Error", "Warning"],
  ["Inconclusive", "Warning"],
  ["Successful", "Normal"],
])("an end as %s is a %s Event", (phase, type) => {
  const rig = rigFor({ analyses: [analysis("slo", true)] }).settle();
  rig.get("AnalysisRun", "x-slo").status = { phase };
  expect(rig.pass("x")[0].events.at(-1)).toMatchObject({ type, reason: `Experiment${phase}` });
});

it("an Error is a failure, and one that is being deleted proves nothing and is left alone", () => {
  const unborn = experiment("x");
  expect(experimentVerdict({ ...unborn, status: { phase: "Error" } }).kind).toBe("failed");
  unborn.metadata.deletionTimestamp = at(0);
  expect([experimentVerdict(unborn).kind, new Rig(unborn).pass("x")]).toEqual(["terminated", []]);
});

it("an unreadable status never makes a finished Experiment run again or lose its verdict", () => {
  const spoiled = (status) => new Rig({ ...experiment("x"), status: { ...status, templateStatuses: 7 } }).settle();
  const rig = spoiled({ phase: "Successful", message: "Experiment terminated" });
  expect([experimentVerdict(rig.get("Experiment", "x")).kind, rig.names("ReplicaSet")]).toEqual(["terminated", []]);
  expect(spoiled({ phase: "Running" }).names("ReplicaSet")).toEqual(["x-a"]);
});

it("an invalid edit keeps the phase and the arms' statuses, says what is wrong, and is forgotten once repaired", () => {
  const rig = rigFor({ duration: "1h" }).settle();
  const invalid = () => rig.status("x").conditions.find(({ type }) => type === "InvalidSpec")?.status;
  expect(edit(rig, { duration: "soon" }).status("x")).toMatchObject({
    phase: "Running",
    message: expect.stringContaining("spec.duration"),
    templateStatuses: [{ name: "a" }],
  });
  expect([invalid(), rig.state("x").waitingFor[0].on]).toEqual(["True", "person"]);
  edit(rig, { duration: "2h" });
  expect(invalid()).toBeUndefined();
});

it("the edges of a spec are valid, and a Service's name is checked to its end", () => {
  const paths = (spec) => experimentProblems(experiment("x", spec)).map(({ path }) => path.join("."));
  const named = (name) => ({ templates: [arm("a", { service: { name } })] });
  expect(paths({ duration: "0s", progressDeadlineSeconds: 5, templates: [arm("a", { minReadySeconds: 5 })] })).toEqual(
    [],
  );
  expect(["a", "a".repeat(63), "a_b"].map((name) => paths(named(name)).length)).toEqual([0, 0, 1]);
  expect(paths({ analyses: [analysis("a"), analysis("a")] })).toEqual(["spec.analyses.1.name"]);
});

describe("an arm", () => {
  const readyOf = (rig) => armsOf(rig.snapshot(), rig.get("Experiment", "x"))[0].ready;

  it("has a ReplicaSet that selects only its own pods, and waits for minReadySeconds", () => {
    const { metadata, spec } = rigFor({ templates: [arm("a", { minReadySeconds: 9 })] })
      .settle()
      .get("ReplicaSet", "x-a");
    expect(spec).toMatchObject({ minReadySeconds: 9, selector: { matchLabels: metadata.labels } });
  });

  it("with no pods is not ready for weight", () => {
    expect(readyOf(rigFor({ templates: [served("a", { replicas: 0 })] }).settle())).toBe(false);
  });

  it.each([
    ["selects more than its pods", ({ spec }) => delete spec.selector[LABELS.podTemplateHash]],
    ["selects none of them", ({ spec }) => Object.assign(spec.selector, { app: "other" })],
    ["is being deleted", ({ metadata }) => Object.assign(metadata, { deletionTimestamp: at(0) })],
  ])("is not ready while its Service %s", (_, recipe) => {
    const rig = rigFor({ templates: [served("a")] }).settle();
    expect(readyOf(rig)).toBe(true);
    recipe(rig.get("Service", "x-a"));
    expect(readyOf(rig)).toBe(false);
  });

  it("takes its Service back from other pods only once its own are available", () => {
    const rig = rigFor({ templates: [served("a")] }).settle();
    rig.get("Service", "x-a").spec.selector.app = "other";
    rig.podsMax = 0;
    expect(rig.settle().get("Service", "x-a").spec.selector.app).toBe("other");
    rig.podsMax = 1;
    expect(rig.settle().writes).toContain("SwitchService x-a");
  });

  it("loses its Service with its own pods, whatever other arms still have", () => {
    const rig = rigFor({ templates: [served("a", { replicas: 0 }), served("b")] }).settle();
    expect(edit(rig, { terminate: true }).names("Service")).toEqual(["x-b"]);
    expect(rig.state("x").waitingFor).toMatchObject([{ on: "time", until: at(30) }]);
  });
});

describe("a name that an arm needs", () => {
  const holder = (kind, metadata = {}) => ({
    apiVersion: kind === "Service" ? "v1" : "apps/v1",
    kind,
    metadata: { name: "x-a", namespace: "default", ...metadata },
    spec: { replicas: 0 },
  });
  const phaseBeside = (...others) =>
    new Rig(experiment("x", { templates: [served("a")] }), ...others).settle().status("x").phase;

  it.each(["ReplicaSet", "Service"])(
    "is an error if a stranger's %s has it, and is waited for if that is being deleted",
    (kind) => {
      expect([phaseBeside(holder(kind)), phaseBeside(holder(kind, { deletionTimestamp: at(0) }))]).toEqual([
        "Error",
        "Pending",
      ]);
    },
  );

  it("is an error if an ended Experiment's ReplicaSet has it, as that one stays", () => {
    const ended = { ...experiment("y"), status: { phase: "Successful" } };
    const ownerReferences = [
      { apiVersion: ended.apiVersion, kind: "Experiment", name: "y", uid: "uid-y", controller: true },
    ];
    expect(phaseBeside(ended, holder("ReplicaSet", { ownerReferences }))).toBe("Error");
  });

  it("is not given up early to an Experiment that has ended too", () => {
    const wanting = (name) => experiment(name, { templates: [arm("a", { service: { name: "trial" } })] }, "shop");
    const rig = new Rig(wanting("x"), { ...wanting("y"), status: { phase: "Failed" } }).settle();
    expect(edit(rig, { terminate: true }).names("Service")).toEqual(["trial"]);
  });
});
