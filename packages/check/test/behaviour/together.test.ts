import { editObject } from "@rollstate/core";
import { simulate } from "@rollstate/sim";
import { expect, test } from "vitest";
import { manifestsBehind } from "../../../sim/src/testing/sharing.ts";
import { assess } from "../../src/behaviour/assess.ts";
import { check } from "../../src/index.ts";
import { planCheck } from "../../src/internal.ts";
import { checked, file } from "../support.ts";

const canary = { steps: [{ setWeight: 25 }, { pause: {} }] };
const header = { setHeaderRoute: { name: "testers", match: [{ headerName: "x", headerValue: { exact: "1" } }] } };
const withHeader = {
  steps: [{ setWeight: 25 }, header, { pause: {} }],
  trafficRouting: { managedRoutes: [{ name: "testers" }] },
};
const behind = (front, names = ["cart", "search"], strategy = canary) =>
  manifestsBehind(
    front,
    names.map((name) => ({ name, canary: strategy })),
  );
const renamed = (objects, from, to) => JSON.parse(JSON.stringify(objects), (_, value) => (value === from ? to : value));
const sameRoot = renamed(behind("alb"), "search-root", "cart-root");
const split = (smi) =>
  JSON.parse(JSON.stringify(behind("nginx").filter(({ kind }) => kind !== "Ingress")), (key, value) =>
    key === "trafficRouting" ? { smi } : value,
  );
const afterPause = (duration) => ({ ...withHeader, steps: [{ setWeight: 25 }, { pause: { duration } }, header] });
const oneAfterTheOther = manifestsBehind("gatewayApi", [
  { name: "cart", canary: afterPause("1m") },
  { name: "search", canary: afterPause("1h") },
]);
const tooSlow = { progressDeadlineSeconds: 5, progressDeadlineAbort: true };
const withOwnFault = sameRoot.with(-1, { ...sameRoot.at(-1), spec: { ...sameRoot.at(-1).spec, ...tooSlow } });
const sharing = ({ findings }) => findings.filter(({ rule }) => rule.includes("sharing"));
const partiesIn = (sources, options) =>
  planCheck(sources, options).jobs.flatMap(({ together, name }) => (together ? name : []));

test("Rollouts with their own routes in one Ingress pass", () => {
  expect(partiesIn([file(behind("alb"))])).toEqual(["cart, search"]);
  expect(checked(behind("alb")).findings).toEqual([]);
});

test.each([
  ["one action", sameRoot, /^beside the Rollout cart, it is refused: .*is managed by Rollout "cart"/],
  [
    "a header route's name",
    behind("gatewayApi", undefined, withHeader),
    /it has to wait, as route "testers" .* is held/,
  ],
  ["a route's name at different times", oneAfterTheOther, /it has to wait whenever route "testers"/],
  ["one action, and of which one fails by itself too", withOwnFault, /is managed by Rollout "cart"/],
  ["a TrafficSplit's name", split({ trafficSplitName: "shop" }), /TrafficSplit "shop" already exists/],
  ["an SMI root Service", split({ rootService: "shop" }), /both divide the Service "shop"/],
])("Rollouts that share %s fail", (_, objects, message) => {
  expect(sharing(checked(objects))).toMatchObject([
    { rule: "unsafe-sharing", severity: "error", object: "Rollout/search", message: expect.stringMatching(message) },
  ]);
});

test("Rollouts that cannot be played together, as a manifest of one is refused, are said to be unchecked", () => {
  const { jobs, conclude } = planCheck([file(sameRoot)]);
  const refused = { apiVersion: "v1", kind: "Service", metadata: { name: "x", labels: { "not a key": "x" } } };
  const spoilt = ({ together, ...job }) =>
    together ? { ...job, together: { ...together, objects: [...together.objects, refused] } } : job;
  expect(sharing(conclude(jobs.map((job) => assess(spoilt(job)))))).toMatchObject(
    ["cart", "search"].map((name) => ({ rule: "sharing-unchecked", object: `Rollout/${name}` })),
  );
});

test("a Service is contested even if the input lacks it", () => {
  const rollouts = behind("istio").filter(({ kind }) => kind === "Rollout");
  expect(sharing(checked(renamed(rollouts, "search-stable", "cart-stable")))).toMatchObject([
    { rule: "unsafe-sharing", message: expect.stringContaining('Service "cart-stable" is managed by Rollout "cart"') },
  ]);
});

test("a router that undoes another Rollout's weight is caught, with a run that replays", () => {
  const name = "acme/dial";
  const ref = { apiVersion: "acme.example/v1", kind: "Dial", namespace: "default", name: "shop" };
  const dialIn = ({ snapshot }) => snapshot.objects.find(({ kind }) => kind === "Dial");
  const weightIn = (context) => dialIn(context)?.spec[context.rollout.metadata.name] ?? 0;
  const router = {
    name,
    needs: () => [ref],
    read: (context) => ({ splits: [{ stable: 100 - weightIn(context), canary: weightIn(context), arms: [] }] }),
    setWeights: (context, { canary }) =>
      weightIn(context) === canary
        ? []
        : editObject(dialIn(context), (draft) => {
            draft.spec = { [context.rollout.metadata.name]: canary };
          }),
  };
  const objects = behind("nginx").flatMap((each) => {
    if (each.kind === "Ingress")
      return { apiVersion: ref.apiVersion, kind: ref.kind, metadata: { name: "shop" }, spec: {} };
    return JSON.parse(JSON.stringify(each), (key, value) =>
      key === "trafficRouting" ? { plugins: { [name]: {} } } : value,
    );
  });
  const plugins = { routers: [router] };
  const { message, counterexample } = sharing(checked(objects, { plugins })).find(
    (each) => each.object === "Rollout/search",
  );
  expect(message).toContain("it breaks leaves-others-alone: cart was harmed");
  expect(simulate(counterexample.scenario, { plugins, bail: true }).violations[0].invariant).toBe(
    "leaves-others-alone",
  );
});

test("Rollouts that share nothing, or are versions of each other, are not played together", () => {
  expect(partiesIn([file(behind("service"))])).toEqual([]);
  expect(partiesIn([file(split({}))])).toEqual([]);
  expect(
    partiesIn([file(sameRoot.slice(0, -1), "dev/app.yaml"), file(sameRoot.toSpliced(-2, 1), "prod/app.yaml")]),
  ).toEqual([]);
  const [around, rollout] = [sameRoot.slice(0, -2), sameRoot.at(-2)];
  expect(partiesIn([file(around), file(rollout, "dev.yaml"), file(rollout, "prod.yaml")])).toEqual([]);
});

test("many behind one Ingress are played a few at a time, and two that want one action meet", () => {
  const names = Array.from({ length: 30 }, (_, index) => `app${index}`);
  const parties = partiesIn([file(renamed(behind("alb", names), "app29-root", "app0-root"))]);
  expect(parties).toHaveLength(11);
  expect(parties).toContain("app0, app29");
  expect(new Set(parties.flatMap((party) => party.split(", ")))).toEqual(new Set(names));
});

test("a change answers for the clash that it brings, and not for one that was there", () => {
  const since = (base) => sharing(check([file(sameRoot)], { base: [file(base)] }));
  expect(since(sameRoot.toSpliced(-2, 1))).toMatchObject([{ object: "Rollout/search" }]);
  expect(since(sameRoot)).toEqual([]);
});

test("a Rollout is played with those that it names", () => {
  const members = [{ name: "cart", annotations: { "rollstate/after": "search" } }, { name: "search" }];
  const objects = manifestsBehind("service", members);
  const [{ together }] = planCheck([file(objects)]).jobs.filter((job) => job.together);
  expect(together.members.map(({ rollout }) => rollout.metadata)).toMatchObject(members.toReversed());
  expect(checked(objects).findings).toEqual([]);
});
