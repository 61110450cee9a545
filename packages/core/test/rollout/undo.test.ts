// Going back, and the copies of configuration that make it possible.
import { undoRequests } from "@rollstate/core";
import { describe, expect, test } from "vitest";
import { changed, later, passOver, snapshotAt, without, withReplicaSet, withRollout } from "./passes.ts";
import { basic, editSpec, gated, play, podTemplate, rollout } from "./rig.ts";

const ROLLBACK = "rollstate/config-rollback";
const undo = (sight, revision?) => undoRequests(snapshotAt(sight), sight.rollout, revision);
const configMap = (name, fields = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name },
  data: { mode: "good" },
  ...fields,
});
const setMode = (name, mode) => ({ patch: { kind: "ConfigMap", name, merge: { data: { mode } } } });
const reading = (...references) => podTemplate("v1", { envFrom: references.map((configMapRef) => ({ configMapRef })) });
const tracking = (template, canary = {}) =>
  basic(canary, { template }, { annotations: { "rollstate/track-config": "true" } });
const copies = ({ all }) => all("ConfigMap").filter(({ immutable }) => immutable);
const annotate = (annotations) => ({ patch: { kind: "Rollout", merge: { metadata: { annotations } } } });

describe("undo", () => {
  test("is one JSON patch, which leaves out what the controller added and keeps what a person wrote", () => {
    const written = podTemplate("v1", { args: ["--old"], imagePullPolicy: "Always" }, { restartPolicy: "Always" });
    const canary = { stableMetadata: { labels: { role: "stable" } } };
    const { first, last } = play(basic(canary, { template: written }), [editSpec({ template: podTemplate("v2") })]);
    const { revision, requests } = undo(last);
    expect(revision).toBe(1);
    expect(requests).toMatchObject([
      {
        method: "PATCH",
        path: "/apis/argoproj.io/v1alpha1/namespaces/default/rollouts/shop",
        contentType: "application/json-patch+json",
      },
    ]);
    const { value } = requests[0].body[0];
    expect(value.metadata).toEqual(first.rollout.spec.template.metadata);
    expect(value.spec).toMatchObject({ restartPolicy: "Always", containers: [{ image: "v1", args: ["--old"] }] });
  });

  test("has nowhere to go from a first revision, or to a ReplicaSet that the Rollout does not own", () => {
    expect(undo(play(basic({}), []).last)).toEqual({ error: expect.stringContaining("earlier revision") });
    const orphaned = withReplicaSet(
      play(basic({}), [{ deploy: "v2" }]).last,
      "v1",
      ({ metadata }) => delete metadata.ownerReferences,
    );
    expect(undo(orphaned, 1)).toHaveProperty("error");
  });

  test.each([
    [
      "apps/v1",
      "Deployment",
      { spec: { selector: { matchLabels: { app: "shop" } }, template: podTemplate() } },
      "/spec/template",
    ],
    ["v1", "PodTemplate", { template: podTemplate() }, "/template"],
  ])("edits a borrowed %s %s, and says so if it is missing", (apiVersion, kind, fields, path) => {
    const workloadRef = { apiVersion, kind, name: "base" };
    const manifests = [
      { apiVersion, kind, metadata: { name: "base" }, ...fields },
      rollout({ template: undefined, workloadRef, strategy: { canary: {} } }),
    ];
    const { last } = play(manifests, [{ deploy: "v2" }]);
    expect(undo(last).requests).toMatchObject([
      {
        path: expect.stringMatching(/s\/base$/),
        body: [{ op: "replace", path, value: { spec: { containers: [{ image: "v1" }] } } }],
      },
    ]);
    expect(undo(without(last, kind))).toEqual({ error: expect.stringContaining('"base" not found') });
  });
});

describe("a rollback of configuration", () => {
  const manifests = [configMap("a"), configMap("b"), ...tracking(reading({ name: "a" }, { name: "b" }))];
  const recordOf = ({ requests }) => requests[0].body[0].value;
  const count = (record) => Object.keys(JSON.parse(record ?? "{}")).length;

  test("records only what differs, and nothing if only the image does", () => {
    expect(count(recordOf(undo(play(manifests, [setMode("a", "bad")]).last)))).toBe(1);
    const { first, last } = play(manifests, [{ deploy: "v2" }]);
    expect(undo(last).requests).toMatchObject([
      { body: [{ path: "/spec/template", value: first.rollout.spec.template }] },
    ]);
  });

  test("lasts, for each ConfigMap, until it is next edited, and outlasts its absence", () => {
    const edits = [setMode("a", "bad"), setMode("b", "bad")];
    const undone = annotate({ [ROLLBACK]: recordOf(undo(play(manifests, edits).last, 1)) });
    const bad = configMap("b", { data: { mode: "bad" } });
    const { after } = play(manifests, [
      ...edits,
      undone,
      setMode("a", "fixed"),
      { delete: { kind: "ConfigMap", name: "b" } },
      { create: bad },
      setMode("b", "fixed"),
    ]);
    const records = after.slice(2).map(({ rollout }) => rollout.metadata.annotations[ROLLBACK]);
    expect(records.map(count)).toEqual([2, 1, 1, 1, 0]);
    expect(records.at(-1)).toBeUndefined();
  });

  test("to a copy that has gone is not followed", () => {
    const { last } = play(manifests, []);
    const record = JSON.stringify({ [copies(last)[0].metadata.name]: "a-gone" });
    const dangling = withRollout(last, ({ metadata }) => Object.assign(metadata.annotations, { [ROLLBACK]: record }));
    expect(passOver(dangling).writes).toEqual([]);
  });

  test("can go back to the time before an optional ConfigMap existed", () => {
    const optional = tracking(reading({ name: "a", optional: true }));
    const created = { create: configMap("a") };
    const { requests } = undo(play(optional, [created]).last);
    expect(requests[0].body).toHaveLength(1);
    const { first, last } = play(optional, [created, annotate({ [ROLLBACK]: recordOf({ requests }) })]);
    expect(last.status.stableRS).toBe(first.status.stableRS);
  });
});

describe("a copy", () => {
  test("holds binary data too, and an edit of that starts an update", () => {
    const binary = configMap("a", { data: undefined, binaryData: { key: "AA==" } });
    const edit = { patch: { kind: "ConfigMap", name: "a", merge: { binaryData: { key: "AQ==" } } } };
    const { last } = play([binary, ...tracking(reading({ name: "a" }))], [edit]);
    expect(copies(last).map(({ binaryData }) => binaryData.key)).toEqual(["AA==", "AQ=="]);
  });

  test("is of one original, even where two hold the same", () => {
    const manifests = [
      configMap("a"),
      configMap("b", { data: { mode: "other" } }),
      ...tracking(reading({ name: "a" }, { name: "b" })),
    ];
    const { last } = play(manifests, [setMode("b", "good")]);
    expect(copies(last).map(({ metadata }) => metadata.annotations["rollstate/copy-of"])).toEqual(["a", "b", "b"]);
  });

  test("has a valid name, however long the original's is", () => {
    const name = `my.app-${"a--".repeat(82)}`.replace(/-+$/, "");
    const [copy] = copies(play([configMap(name), ...tracking(reading({ name }))], []).last);
    expect(copy.metadata.name).toMatch(/^my\.app-a[-a]*a-\w+$/);
    expect(copy.metadata.name.length).toBeLessThanOrEqual(253);
  });

  test("of a Secret has a name that cannot be worked out from its content", () => {
    const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "token" }, data: { token: "AA==" } };
    const template = podTemplate("v1", { envFrom: [{ secretRef: { name: "token" } }] });
    const { last } = play(
      [secret, ...basic({}, { template }, { annotations: { "rollstate/track-secrets": "true" } })],
      [],
    );
    const uncopied = { ...last, objects: last.objects.filter(({ immutable }) => !immutable) };
    const nameWith = (uid) =>
      passOver(changed(uncopied, { kind: "Secret" }, ({ metadata }) => Object.assign(metadata, { uid }))).all(
        "CreateConfigCopy",
      )[0].target.name;
    expect(nameWith("one")).not.toBe(nameWith("two"));
  });

  test("that cannot be made keeps the new revision from being made, and not stable from scaling", () => {
    const manifests = [configMap("a"), ...tracking(reading({ name: "a" }))];
    const { name } = copies(play(manifests, [setMode("a", "new")]).last)[1].metadata;
    const { last } = play(manifests, [[{ refuse: { kind: "ConfigMap", name } }, setMode("a", "new")], { scale: 6 }]);
    expect(last.all("ReplicaSet").map(({ spec }) => spec.replicas)).toEqual([6]);
  });

  test("that the template names outright is used as it is, with a warning", () => {
    const manifests = [configMap("a"), configMap("b"), ...tracking(reading({ name: "a" }, { name: "b" }))];
    const { name } = copies(play(manifests, []).last)[0].metadata;
    const { first, last } = play(manifests, [editSpec({ template: reading({ name }, { name: "b" }) })]);
    expect(passOver(first).warnings).toEqual([]);
    expect(passOver(last).warnings).toEqual([expect.stringContaining(name)]);
    expect(last.all("ReplicaSet")).toHaveLength(1);
  });
});

test("a template that flips back is warned of for an hour, and one that goes further back is not", () => {
  const manifests = basic({ steps: gated(25) });
  const { last } = play(manifests, [{ deploy: "v2" }, { deploy: "v1" }]);
  expect(passOver(later(last, 3500)).warnings).toEqual([expect.stringContaining(" 8s after")]);
  expect(passOver(later(last, 3600)).warnings).toEqual([]);
  expect(passOver(play(manifests, [{ deploy: "v2" }, { deploy: "v3" }, { deploy: "v1" }]).last).warnings).toEqual([]);
});
