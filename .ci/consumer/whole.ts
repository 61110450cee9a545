// A user's program that imports every entry point.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createReconciler } from "rollstate";
import { readManifests } from "rollstate/check";
import * as kube from "rollstate/kube";
import { simulateUpdate } from "rollstate/sim";

const reconciler = createReconciler();
const [application] = readManifests([{ path: "rollout.yaml", content: readFileSync("rollout.yaml") }]).applications;
assert.ok(application?.valid);
const run = simulateUpdate(application.objects, {}, { reconciler });
assert.deepEqual(run.violations, []);
assert.equal(run.trace.at(-1)?.view().phase, "Healthy");
assert.ok(Object.keys(kube).length > 0);

// Were the types lost, these would compile.
// @ts-expect-error
assert.equal(reconciler.noSuchMethod, undefined);
// @ts-expect-error
assert.equal(application.objects[0]?.metadata.name.noSuchField, undefined);
// @ts-expect-error
assert.equal(run.noSuchField, undefined);
// @ts-expect-error
assert.equal(kube.noSuchExport, undefined);
