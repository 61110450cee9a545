// One commit can change how a Rollout is delivered along with what it runs, while an update is under way.
import { assertNoViolation, simulate, viewOf } from "@rollstate/sim";
import { describe, expect, test } from "vitest";
import { manifestsOf } from "../../../sim/src/testing/application.ts";

const steps = [{ setWeight: 50 }, { pause: {} }];
const STRATEGIES = {
  "a plain canary": { canary: { steps } },
  "blue-green": { blueGreen: { previewService: "web-canary", autoPromotionEnabled: false } },
  SMI: { router: "smi", canary: { steps } },
  "SMI with a shrinking stable": { router: "smi", canary: { steps, dynamicStableScale: true } },
  "Istio with the Services reversed": {
    router: "istio",
    canary: { steps, stableService: "web-canary", canaryService: "web-stable" },
  },
};

function mergePatchBetween(from, to) {
  if (typeof from !== "object" || typeof to !== "object" || Array.isArray(to)) return to ?? null;
  return Object.fromEntries(Object.keys({ ...from, ...to }).map((key) => [key, mergePatchBetween(from[key], to[key])]));
}

function servedAfter(from, to, { alongside = [], later = [] }) {
  const [before, after] = [from, to].map((name) => manifestsOf({ ...STRATEGIES[name], spec: { replicas: 4 } }));
  const isNew = (one) => !before.some(({ kind, metadata }) => kind === one.kind && metadata.name === one.metadata.name);
  const strategy = mergePatchBetween(before.at(-1).spec.strategy, after.at(-1).spec.strategy);
  const edit = { patch: { kind: "Rollout", name: "web", merge: { spec: { strategy } } } };
  const run = simulate({
    manifests: [...after.filter(isNew), ...before],
    events: [{ deploy: "web:v2" }, [edit, ...alongside], ...later, { wait: "2m" }],
  });
  assertNoViolation(run);
  const { revisions } = viewOf(run.checkpoints.at(-1).objects);
  return revisions.filter(({ share }) => share > 0).map(({ image, ready }) => `${image} ${ready}`);
}

const names = Object.keys(STRATEGIES);

describe.each(names.flatMap((from) => names.filter((to) => to !== from).map((to) => [from, to])))(
  "from %s to %s",
  (from, to) => {
    test("with a rollback, the first revision gets all the traffic back", () => {
      expect(servedAfter(from, to, { alongside: [{ deploy: "web:v1" }] })).toEqual(["web:v1 4"]);
    });

    test("after a full promotion, the second gets it", () => {
      expect(servedAfter(from, to, { later: [{ promote: "full" }] })).toEqual(["web:v2 4"]);
    });
  },
);
