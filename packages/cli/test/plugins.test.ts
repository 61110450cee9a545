import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { rollout, yaml } from "../../check/test/support.ts";
import { folderWith, rollstate } from "./command.ts";

const gate = (name, phase) =>
  `export const plugins = { steps: [{ name: "${name}", run: () => ({ phase: "${phase}" }) }] }`;
const cwd = folderWith({
  "step.yaml": yaml(rollout({ steps: [{ plugin: { name: "acme/gate" } }, { setWeight: 50 }] })),
  "router.yaml": readFileSync("examples/custom-router/manifests.yaml"),
  "contour.ts": readFileSync("examples/custom-router/contour.ts"),
  "routers.ts": `import { contour } from "./contour.ts"; export const plugins = { routers: [contour] };`,
  "limits.yaml": "policies: [{ maxExposure: 1 }]",
  "pass.ts": gate("acme/gate", "Successful"),
  "fail.mjs": gate("acme/gate", "Failed"),
  "other.mjs": gate("acme/other", "Failed"),
  "hold.mjs": `export const plugins = { hold: (_, { status }) => status?.stableRS && { reason: "frozen" } }`,
  "free.mjs": "export const plugins = { hold() {} }",
  "none.mjs": "export default {}",
  "misspelt.mjs": "export const plugins = { step: [] }",
  "lone.mjs": "export const plugins = { routers: {} }",
});

test.each(["step.yaml", "router.yaml"])("simulate refuses the plugin in %s, and names the flag for it", (file) => {
  const { status, stderr } = rollstate(`simulate ${file}`, { cwd });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/" was not supplied: .*--plugin/)]);
  expect(stderr).not.toContain("createReconciler");
});

test.each([
  ["--plugin pass.ts --plugin other.mjs", "web: Healthy"],
  ["--plugin fail.mjs", "web: Degraded"],
  ["--plugin pass.ts --plugin hold.mjs --plugin free.mjs", "frozen"],
])("simulate %s runs the modules' plugins", (flags, result) => {
  expect(rollstate(`simulate step.yaml ${flags}`, { cwd }).stdout).toContain(result);
});

test("a module may import rollstate where it is not installed, and traffic is traced through its router", () => {
  const { status, stdout } = rollstate("simulate router.yaml --plugin routers.ts", { cwd });
  expect([status, stdout]).toEqual([0, expect.stringMatching(/replicas, canary\n.*: Healthy/s)]);
});

test("a counterexample that needs a plugin replays by the command that is printed", () => {
  const { stdout } = rollstate("check step.yaml --config limits.yaml --plugin pass.ts --save-scenarios out", { cwd });
  expect(stdout).not.toContain("unknown-plugin");
  expect(rollstate(/replay: rollstate (.*)/.exec(stdout)[1], { cwd })).toMatchObject({ status: 0, stderr: "" });
});

test.each([
  ["none.mjs", "none.mjs must export an object named plugins"],
  ["misspelt.mjs", 'misspelt.mjs: plugins: Unrecognized key: "step"'],
  ["lone.mjs", "lone.mjs: plugins.routers: "],
])("%s is refused", (module, cause) => {
  const { status, stderr } = rollstate(`simulate step.yaml --plugin ${module}`, { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
});
