import { createReconciler, snapshotOf, undoRequests } from "@rollstate/core";
import { describe, expect, test } from "vitest";
import { configReferences } from "../../src/rollout/revision/config-references.ts";
import {
  ANALYSIS,
  analysisTemplate,
  basic,
  errors,
  explained,
  gated,
  nowOf,
  PROMOTE,
  play,
  podTemplate,
} from "./rig.ts";

const TRACK = { "rollstate/track-config": "true" };
const configMap = (metadata = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "settings", ...metadata },
  data: { mode: "good" },
});
const setMode = (mode) => ({ patch: { kind: "ConfigMap", name: "settings", merge: { data: { mode } } } });
const template = podTemplate("v1", { envFrom: [{ configMapRef: { name: "settings" } }] });
const tracking = (canary, spec = {}, annotations = TRACK) => basic(canary, { template, ...spec }, { annotations });

/** How many pods read each content, whatever their ConfigMap is called. */
function podsByMode(sight) {
  const modeOf = ({ spec }) => {
    const { name } = spec.template.spec.containers[0].envFrom[0].configMapRef;
    return sight.all("ConfigMap").find(({ metadata }) => metadata.name === name).data.mode;
  };
  return Object.fromEntries(
    sight
      .all("ReplicaSet")
      .filter(({ spec }) => spec.replicas)
      .map((found) => [modeOf(found), found.spec.replicas]),
  );
}

describe("a tracked ConfigMap", () => {
  const manifests = [configMap(), ...tracking({ steps: gated(25) })];

  test("starts a canary when edited, while stable keeps the old content in an immutable copy", () => {
    const { after } = play(manifests, [setMode("new"), PROMOTE]);
    expect(after.map(podsByMode)).toEqual([{ good: 3, new: 1 }, { new: 4 }]);
    expect(after[0].all("ConfigMap").map(({ immutable }) => immutable)).toEqual([undefined, true, true]);
  });

  test("with a bad edit fails its analysis, and leaves every pod on the old content for good", () => {
    const analysed = [
      configMap(),
      analysisTemplate(),
      ...tracking({ steps: [{ setWeight: 25 }, { analysis: ANALYSIS }] }),
    ];
    const { last } = play(analysed, [
      [errors(5), setMode("bad")],
      { losePods: { image: "v1" } },
      { scale: 6 },
      { wait: "24h" },
    ]);
    expect(last.phase).toBe("Degraded");
    expect(podsByMode(last)).toEqual({ good: 6 });
  });

  test("brings the old ReplicaSet back when reverted", () => {
    const { last } = play(manifests, [setMode("bad"), PROMOTE, setMode("good"), PROMOTE]);
    expect(podsByMode(last)).toEqual({ good: 4 });
    expect(last.all("ReplicaSet")).toHaveLength(2);
  });

  test("goes back on undo without being edited, and is followed again from its next edit", () => {
    const released = [setMode("bad"), PROMOTE];
    const before = play(manifests, released).last;
    const { requests } = undoRequests(snapshotOf(before.objects, nowOf(before)), before.rollout);
    expect(requests).toMatchObject([{ body: [{ path: "/metadata/annotations/rollstate~1config-rollback" }] }]);
    const annotations = { "rollstate/config-rollback": requests[0].body[0].value };
    const undo = { patch: { kind: "Rollout", merge: { metadata: { annotations } } } };

    const { after } = play(manifests, [...released, undo, PROMOTE, { wait: "1h" }, setMode("fixed"), setMode("bad")]);
    expect(after.slice(4).map(podsByMode)).toEqual([{ good: 4 }, { good: 3, fixed: 1 }, { good: 3, bad: 1 }]);
  });

  test("has its copies removed with the last ReplicaSet that uses them", () => {
    const { last } = play(
      [configMap(), ...tracking({}, { revisionHistoryLimit: 1 })],
      [setMode("b"), setMode("c"), setMode("d")],
    );
    expect(
      last
        .all("ConfigMap")
        .filter(({ immutable }) => immutable)
        .map(({ data }) => data.mode),
    ).toEqual(["c", "d"]);
  });

  test("that is missing is waited for by name", () => {
    const { first, last } = play(tracking({}), [{ create: configMap() }]);
    expect(first).toMatchObject({ phase: "Progressing", pods: "", message: 'waiting for ConfigMap "settings"' });
    expect(last.phase).toBe("Healthy");
  });

  test("that is deleted leaves the pods running and scalable on their copy", () => {
    const { after } = play(manifests, [
      { delete: { kind: "ConfigMap", name: "settings" } },
      { scale: 6 },
      { create: configMap() },
    ]);
    expect(podsByMode(after[1])).toEqual({ good: 6 });
    expect(after[2].all("ReplicaSet")).toHaveLength(1);
  });
});

describe("tracking carries on", () => {
  const manifests = [configMap(), ...tracking({ steps: gated(25) })];
  const copyName = () => play(manifests, []).first.all("ConfigMap")[1].metadata.name;

  test("when a copy has lost its owner", () => {
    const orphan = { patch: { kind: "ConfigMap", name: copyName(), merge: { metadata: { ownerReferences: null } } } };
    const { last } = play(manifests, [orphan, { scale: 6 }]);
    expect(last.pods).toBe("v1:6");
    expect(last.all("ConfigMap")[1].metadata.ownerReferences).toMatchObject([{ name: "shop" }]);
  });

  test("when a stranger has the copy's name", () => {
    const stranger = { ...configMap({ name: copyName() }), data: { mode: "theirs" } };
    expect(podsByMode(play([stranger, ...manifests], []).first)).toEqual({ good: 4 });
  });

  test("with a rollback, although the original has gone", () => {
    const { after } = play(manifests, [
      { deploy: "v2" },
      { delete: { kind: "ConfigMap", name: "settings" } },
      { deploy: "v1" },
    ]);
    expect(after[1].message).toBe('CanaryPauseStep; waiting for ConfigMap "settings"');
    expect(after[2].pods).toBe("v1:4");
  });

  test("when an optional ConfigMap appears: stable goes on without it", () => {
    const optional = podTemplate("v1", { envFrom: [{ configMapRef: { name: "settings", optional: true } }] });
    const { last } = play(tracking({ steps: gated(25) }, { template: optional }), [{ create: configMap() }]);
    const exists = ({ spec }) =>
      last
        .all("ConfigMap")
        .some(({ metadata }) => metadata.name === spec.template.spec.containers[0].envFrom[0].configMapRef.name);
    expect(last.all("ReplicaSet").map((found) => [found.spec.replicas, exists(found)])).toEqual([
      [3, false],
      [1, true],
    ]);
  });
});

describe("an untracked ConfigMap", () => {
  test.each([
    [
      "opted out",
      [configMap({ annotations: { "rollstate/track-config": "false" } }), ...tracking({ steps: gated(25) })],
    ],
    ["never asked for", [configMap(), ...tracking({ steps: gated(25) }, {}, {})]],
  ])("that was %s is read in place, and its edits start nothing", (_, manifests) => {
    const { last } = play(manifests, [setMode("new")]);
    expect(podsByMode(last)).toEqual({ new: 4 });
    expect(last.all("ConfigMap")).toHaveLength(1);
  });

  test("is not even read", () => {
    const { last } = play([configMap(), ...tracking({}, {}, {})], []);
    const needs = createReconciler().needs(snapshotOf(last.objects, nowOf(last)), last.rollout);
    expect(needs.map(({ kind }) => kind)).not.toContain("ConfigMap");
  });
});

describe("a Secret", () => {
  const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "token" }, data: { token: "aHVudGVyMg==" } };
  const spec = { template: podTemplate("v1", { envFrom: [{ secretRef: { name: "token" } }] }) };
  const rotate = { patch: { kind: "Secret", name: "token", merge: { data: { token: "c3dvcmRmaXNo" } } } };

  test("is tracked only when asked for separately", () => {
    expect(play([secret, ...tracking({}, spec)], [rotate]).last.all("ReplicaSet")).toHaveLength(1);
  });

  test("rolls out like a ConfigMap, and its content shows nowhere but in its copy", () => {
    const { last, trace, events } = play(
      [secret, ...tracking({}, spec, { "rollstate/track-secrets": "true" })],
      [rotate],
    );
    expect(last.all("ReplicaSet")).toHaveLength(2);
    const uncopied = { ...last, objects: last.objects.filter(({ immutable }) => !immutable) };
    expect(explained(uncopied).actions.map(({ type }) => type)).toContain("CreateConfigCopy");
    const shown = [
      explained(uncopied),
      events,
      trace.map(({ text }) => text),
      last.objects.filter(({ kind }) => kind !== "Secret"),
    ];
    expect(JSON.stringify(shown)).not.toMatch(/aHVudGVyMg|c3dvcmRmaXNo/);
  });
});

test("every place where a pod can name configuration is found", () => {
  const container = (prefix) => ({
    env: [
      { valueFrom: { configMapKeyRef: { name: `${prefix}1` } } },
      { valueFrom: { secretKeyRef: { name: `${prefix}2` } } },
      { value: "x" },
    ],
    envFrom: [{ configMapRef: { name: `${prefix}3` } }, { secretRef: { name: `${prefix}4`, optional: true } }],
  });
  const sources = [{ configMap: { name: "p1" } }, { secret: { name: "p2" } }];
  const volumes = [{ configMap: { name: "v1" } }, { secret: { secretName: "v2" } }, { projected: { sources } }];
  const found = configReferences({ spec: { containers: [container("c")], initContainers: [container("i")], volumes } });
  const names = (wanted) =>
    found
      .filter(wanted)
      .map(({ name }) => name)
      .sort();
  expect(names(({ kind }) => kind === "ConfigMap")).toEqual(["c1", "c3", "i1", "i3", "p1", "v1"]);
  expect(names(({ kind }) => kind === "Secret")).toEqual(["c2", "c4", "i2", "i4", "p2", "v2"]);
  expect(names(({ optional }) => optional)).toEqual(["c4", "i4"]);
});

test("a copy stays for as long as an experiment's pods read it, although their revision is gone", () => {
  const experiment = { duration: "1h", templates: [{ name: "trial", specRef: "canary" }] };
  const manifests = [configMap(), ...tracking({ steps: [{ experiment }] }, { revisionHistoryLimit: 0 })];
  const { after } = play(manifests, [setMode("tried"), setMode("good"), { wait: "1m" }]);
  const modes = (sight) => sight.all("ConfigMap").flatMap(({ immutable, data }) => (immutable ? data.mode : []));
  expect(after.slice(1).map(modes)).toEqual([["good", "tried"], ["good"]]);
});
