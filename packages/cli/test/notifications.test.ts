import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { configMapOf, dataOf, SUBSCRIBE } from "../../notify/test/configured.ts";
import { folderWith, rollstate } from "./command.ts";

test("simulate lists the messages that the manual shows", async () => {
  const { status, stdout } = rollstate("simulate examples/canary examples/notifications");
  const [listed] = /^3 notifications\n( .*\n)+/m.exec(stdout) ?? [stdout];
  expect([status, listed]).toEqual([0, expect.stringMatching(/moving to shop:v2.*has 10% and waits.*is done/s)]);
  // `vitest --update` rewrites the manual.
  const shown = readFileSync("docs/notifications.md", "utf8").replace(/(?<=```text\n)3 notifications[^`]*/, listed);
  await expect(shown).toMatchFileSnapshot("../../../docs/notifications.md");
});

test("JSON has each message or its error, notes say what cannot work, and no secret is shown", () => {
  const triggers = ["on-analysis-run-failed", "on-rollout-aborted", "on-typo"];
  const data = dataOf(
    { "on-analysis-run-failed": "", "on-typo": "rollout.stats.phase == 'Paused'" },
    {
      "service.webhook.hook": "url: $url",
      "service.opsgenie": "",
      "template.say": "message: '{{.rollout.kind}} {{toString .secrets.token}}'",
      "template.torn": "message: '{{index .analysisRuns 9}}'",
      "trigger.on-rollout-aborted": "- send: [torn]",
      subscriptions: JSON.stringify([{ recipients: ["hook"], triggers }]),
    },
  );
  const stringData = { token: "hunter2", url: "https://hunter2.invalid" };
  const secret = {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: "argo-rollouts-notification-secret" },
    stringData,
  };
  const folder = folderWith({ "map.json": JSON.stringify(configMapOf(data)), "secret.json": JSON.stringify(secret) });
  const { stdout } = rollstate(
    `simulate examples/analysis --context ${folder} --fail-analysis error-rate --format json`,
  );
  const [{ notifications, notes }] = JSON.parse(stdout).rollouts;
  expect(notifications).toMatchObject([
    { about: expect.stringMatching(/^AnalysisRun\//), content: { message: "AnalysisRun *****" } },
    { trigger: "on-analysis-run-failed", service: "hook", content: { message: "Rollout *****" } },
    { trigger: "on-rollout-aborted", error: expect.stringMatching(/^template.torn: message: line 1/) },
  ]);
  expect(notes).toEqual([
    expect.stringContaining('service.opsgenie: the service "opsgenie" is not supported'),
    expect.stringContaining("trigger.on-typo: when: cannot fetch phase from nil"),
  ]);
  expect(stdout).not.toContain("hunter2");
});

test("a subscription without the ConfigMap is said not to be shown", () => {
  const rollout = readFileSync("examples/canary/rollout.yaml", "utf8").replace(
    "metadata:\n",
    `metadata:\n  annotations: { ${SUBSCRIBE}.slack: team }\n`,
  );
  const { stdout } = rollstate(`simulate ${folderWith({ "rollout.yaml": rollout })}`);
  expect(stdout).toContain("Note: its notifications are not shown, as the ConfigMap argo-rollouts-notification-");
});

test("so are those of a ConfigMap whose kind is mistyped", () => {
  const configMap = readFileSync("examples/notifications/configmap.yaml", "utf8").replace("ConfigMap", "Configmap");
  const { stdout } = rollstate(`simulate examples/canary ${folderWith({ "configmap.yaml": configMap })}`);
  expect(stdout).toContain("Note: its notifications are not shown");
});
