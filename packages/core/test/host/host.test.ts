import {
  createReconciler,
  gather,
  isSubject,
  isWrite,
  outcomeOf,
  reconcileSubject,
  snapshotOf,
  topicsOf,
  toRequest,
  withHost,
} from "@rollstate/core";
import { applyJsonPatch } from "@rollstate/core/internal";
import { simulate } from "@rollstate/sim";
import { describe, expect, test } from "vitest";
import { gated, rollout, routed, service } from "../rollout/rig.ts";
import { APP, apps, asApp } from "./support.ts";

const NOW = "2030-01-01T00:00:30Z";
const app = (fields = {}, metadata = {}) => ({
  ...APP,
  metadata: { name: "shop", namespace: "default", uid: "app", resourceVersion: "7", generation: 1, ...metadata },
  spec: rollout({ strategy: { canary: {} } }).spec,
  ...fields,
});

/** One pass, on only what it asks for. */
function pass(reconciler, subject, objects = [], feedback = {}) {
  const lookup = (topic) => [subject, ...objects].filter((object) => topicsOf(object).includes(topic));
  const gathered = gather(subject, reconciler.needs, lookup);
  return reconcileSubject(
    reconciler,
    snapshotOf(gathered.objects, NOW, { ...feedback, failure: gathered.failure }),
    subject,
  );
}

test("a spec is not shown what the passes' own writes change, so copying it starts no further revision", () => {
  const shown = [];
  const host = { ...apps, spec: (object) => shown.push(object.metadata) && apps.spec(object) };
  const annotations = {
    team: "web",
    "rollout.argoproj.io/revision": "2",
    "kubectl.kubernetes.io/last-applied-configuration": "{}",
  };
  pass(withHost(host), app({}, { annotations, managedFields: [] }));
  expect(shown.at(-1)).toEqual({ name: "shop", namespace: "default", uid: "app", annotations: { team: "web" } });
});

describe("status", () => {
  test("goes into the host's field by the status subresource, beside its other fields", () => {
    const host = { ...apps, plural: "appen", statusField: "delivery", summary: ({ phase }) => ({ phase }) };
    const [write] = pass(withHost(host), app({ status: { url: "kept", phase: "old" } }));
    expect(toRequest(write)).toMatchObject({
      path: "/apis/example.com/v1/namespaces/default/appen/shop/status",
      body: [
        { op: "test", path: "/metadata/resourceVersion", value: "7" },
        { path: "/status", value: { url: "kept", phase: "Progressing", delivery: { phase: "Progressing" } } },
      ],
    });
  });

  test("that the CRD prunes counts as refused, and one of the host's own fields does not", () => {
    const [write] = pass(withHost({ ...apps, summary: () => ({ mine: 1 }) }), app());
    const storing = (status) => outcomeOf(write, { status: 200, body: app({ status }) });
    expect(storing({ rollout: write.status.rollout })).toEqual({ kind: "applied" });
    for (const status of [undefined, { mine: 1 }, { rollout: { phase: "Progressing" } }])
      expect(storing(status)).toEqual({
        kind: "refused",
        message: expect.stringContaining("status.rollout was not stored"),
      });
  });

  test("tells of a write to the object that keeps being refused", () => {
    const target = { ...APP, namespace: "default", name: "shop" };
    const refusals = [{ type: "UpdateMetadata", target, message: "denied by policy", count: 3 }];
    const [write] = pass(withHost(apps), app(), [], { refusals });
    expect(write.status.rollout.message).toContain("denied by policy");
  });
});

describe("a host that fails", () => {
  const fail = () => {
    throw new Error("no such tier");
  };

  test.each([
    [fail, "threw in spec: no such tier"],
    [async () => ({}), "returned a promise from spec"],
    [() => undefined, "must be an object"],
    [() => ({ strategy: {} }), "result.replicas: required"],
  ])("in its spec is reported, and nothing else is written", (spec, message) => {
    const actions = pass(withHost({ ...apps, spec }), app({ status: { rollout: { stableRS: "abc" } } }));
    expect(actions).toMatchObject([
      { type: "WakeAt", failure: { plugin: "App.example.com", message: expect.stringContaining(message) } },
      { type: "UpdateStatus", target: APP, status: { rollout: { stableRS: "abc", phase: "Degraded" } } },
    ]);
  });

  test("in its summary is reported, and the pass goes on", () => {
    const actions = pass(withHost({ ...apps, summary: fail }), app());
    expect(actions[0].failure.message).toBe('host "App.example.com" threw in summary: no such tier');
    expect(actions.filter(isWrite)).toEqual(pass(withHost(apps), app()).filter(isWrite));
  });

  test("lets go of no Service", () => {
    const objects = asApp(midUpdate());
    for (const service of objects.filter(({ kind }) => kind === "Service"))
      expect(pass(withHost({ ...apps, spec: fail }), service, objects)).toEqual([]);
  });

  test.each([
    [{ kind: "" }, "needs a kind"],
    [{ apiVersion: "v1" }, "with its group"],
    [{ apiVersion: "argoproj.io/v1", kind: "Rollout" }, "uses itself"],
    [{ spec: undefined }, "function `spec`"],
    [{ statusField: "status.rollout" }, "one field of status"],
  ])("by its very shape is refused at once: %j", (fields, message) => {
    expect(() => withHost({ ...apps, ...fields })).toThrow(message);
  });
});

test("an object of another kind, or of none, gets no write and a problem that says so", () => {
  const hosted = withHost(apps);
  for (const object of [rollout({ strategy: { canary: {} } }), app({ kind: undefined }), null]) {
    expect(hosted.reconcile(snapshotOf([], NOW), object).filter(isWrite)).toEqual([]);
    expect(hosted.validate(snapshotOf([], NOW), object)).toMatchObject([
      { message: expect.stringMatching(/App.*example\.com\/v1/) },
    ]);
  }
});

function midUpdate() {
  const manifests = routed({ steps: gated(50) });
  return simulate({ manifests, events: [{ deploy: "v2" }] }).checkpoints.at(-1).objects;
}

describe("a Rollout and a host's object of the same name", () => {
  const [stock, hosted] = [createReconciler(), withHost(apps)];
  const ofRollout = midUpdate();
  const sides = [
    {
      name: "Rollout",
      own: stock,
      other: hosted,
      objects: ofRollout,
      kind: "Rollout",
      namesake: app({ spec: ofRollout.find(({ kind }) => kind === "Rollout").spec }),
    },
    {
      name: "App",
      own: hosted,
      other: stock,
      objects: asApp(ofRollout),
      kind: "App",
      namesake: {
        ...app({ spec: ofRollout.find(({ kind }) => kind === "Rollout").spec }),
        apiVersion: "argoproj.io/v1alpha1",
        kind: "Rollout",
      },
    },
  ];

  test.each(sides)(
    "once the $name is gone, only its own controller gives its Services back",
    ({ own, other, objects, kind, namesake }) => {
      const left = [...objects.filter((object) => object.kind !== kind), namesake];
      const service = left.find(({ metadata }) => metadata.name === "stable");
      expect(pass(other, service, left)).toEqual([]);
      expect(pass(own, service, left)).toMatchObject([{ type: "ReleaseObject" }]);
    },
  );

  test.each(sides)("the namesake cannot take the $name's Services or route", ({ other, objects, kind, namesake }) => {
    const actions = pass(other, namesake, objects).filter(isWrite);
    expect(actions).toMatchObject([{ type: "UpdateStatus" }]);
    expect(actions[0].reason).toMatch(new RegExp(`Service "stable" is managed by ${kind}[.a-z]* "shop"`));
    expect(actions[0].reason).toMatch(
      new RegExp(`TrafficSplit "shop" already exists and belongs to ${kind}[.a-z]* "shop"`),
    );
  });

  test.each(sides)("the namesake steps around the $name's ReplicaSet", ({ other, objects, namesake }) => {
    const plain = { ...namesake, spec: { ...namesake.spec, strategy: { canary: {} } } };
    const { object } = pass(other, plain, objects).find(({ type }) => type === "CreateReplicaSet");
    expect(objects.map(({ metadata }) => metadata.name)).not.toContain(object.metadata.name);
    expect(object.metadata.ownerReferences).toMatchObject([{ kind: namesake.kind, name: "shop", uid: "app" }]);
  });
});

test("on a route that both hold, each controller takes off its own marks and leaves the namesake's as they were", () => {
  const KEYS = "rollouts.argoproj.io/managed-alb-annotations";
  const pathTo = (name) => ({
    path: `/${name}`,
    pathType: "Prefix",
    backend: { service: { name, port: { name: "use-annotation" } } },
  });
  const ingress = {
    apiVersion: "networking.k8s.io/v1",
    kind: "Ingress",
    metadata: { name: "edge" },
    spec: { rules: [{ http: { paths: [pathTo("one"), pathTo("two")] } }] },
  };
  const behind = (root) => {
    const trafficRouting = { alb: { ingress: "edge", rootService: root, servicePort: 80 } };
    const canary = { stableService: root, canaryService: `${root}-next`, trafficRouting, steps: gated(50) };
    const manifests = [service(root), service(`${root}-next`), ingress, rollout({ strategy: { canary } })];
    return simulate({ manifests, events: [{ deploy: "v2" }] }).checkpoints.at(-1).objects;
  };
  const both = [...behind("one"), ...asApp(behind("two"))];
  const [one, two] = both.filter(({ kind }) => kind === "Ingress");
  const read = (key, { metadata }) => JSON.parse(metadata.annotations[key]);
  const annotations = {
    ...one.metadata.annotations,
    ...two.metadata.annotations,
    [KEYS]: JSON.stringify({ ...read(KEYS, one), ...read(KEYS, two) }),
    "rollstate/claims": JSON.stringify([one, two].flatMap((each) => read("rollstate/claims", each))),
  };
  const shared = { ...one, metadata: { ...one.metadata, annotations } };
  const services = ["one", "two"].map(service);

  for (const [reconciler, kept] of [
    [createReconciler(), two],
    [withHost(apps), one],
  ]) {
    let object = shared;
    for (let left = 5; left > 0; left--)
      for (const { patch } of pass(reconciler, object, services)) object = applyJsonPatch(object, patch);
    expect(object.metadata.annotations).toMatchObject(kept.metadata.annotations);
  }
});

test("a route that the operator made and owns is left alone, and one that a pass made goes when it is not named", () => {
  const hosted = withHost(apps);
  const made = asApp(midUpdate()).find(({ kind }) => kind === "TrafficSplit");
  const own = { ...made, metadata: { ...made.metadata, annotations: {} } };
  const owner = app({}, { uid: made.metadata.ownerReferences[0].uid });
  const leftOver = {
    ...own,
    metadata: { ...own.metadata, annotations: { "rollstate/created-for": "App.example.com/shop" } },
  };
  const objects = [owner, service(made.spec.service)];
  expect(pass(hosted, leftOver, objects)).toMatchObject([{ verb: "delete" }]);
  expect(pass(hosted, own, objects)).toEqual([]);
});

test("a run belongs to the one host that it was made for", () => {
  const run = (id) => ({
    apiVersion: "argoproj.io/v1alpha1",
    kind: "AnalysisRun",
    metadata: { name: "run", labels: { "argo-rollouts.argoproj.io/controller-instance-id": id } },
  });
  const runs = [
    undefined,
    "blue",
    "hosted_app.example.com",
    "hosted_app.example.com_5d4f",
    "hosted_app.example.com.au",
  ].map(run);
  expect(runs.map(isSubject)).toEqual([true, true, false, false, false]);
  expect(runs.map(withHost(apps).isSubject)).toEqual([false, false, true, true, false]);
});

describe("commands", () => {
  const host = {
    ...APP,
    spec: ({ spec: { held, ...spec } }) => ({ ...spec, paused: held }),
    edits: { pause: (object, held) => ({ ...object, spec: { ...object.spec, held: held || undefined } }) },
  };
  const sent = (command, object, from = host) =>
    withHost(from)
      .commandRequests(command, object)
      .map(({ path, body }) => [path.split("/apps/")[1], body]);

  test("go into the host's field of status", () => {
    expect(sent("abort", app())).toEqual([["shop/status", { status: { rollout: { abort: true } } }]]);
  });

  test("pause and resume in the host's own words", () => {
    expect(sent("pause", app())).toEqual([["shop", { spec: { held: true } }]]);
    expect(sent("promote", app({ spec: { ...app().spec, held: true } }))).toEqual([["shop", { spec: { held: null } }]]);
    expect(() => sent("pause", app(), apps)).toThrow("its host has no edits.pause");
  });
});
