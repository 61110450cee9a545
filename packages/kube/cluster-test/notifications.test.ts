import { KINDS } from "@rollstate/core/internal";
import { NOTIFIED, SECRET_NAME } from "@rollstate/notify";
import { expect } from "vitest";
import { configMapOf, dataOf, SUBSCRIBE } from "../../notify/test/configured.ts";
import { serverOf } from "../test/adapter/support.ts";
import { HALF_THEN_PAUSE, rollout } from "./harness/manifests.ts";
import { CLI } from "./harness/processes.ts";
import { test } from "./harness/world.ts";

const TRIGGERS = {
  "on-rollout-updated": "",
  "on-rollout-paused": "",
  "on-rollout-completed": "",
  "on-healthy": "rollout.status.phase == 'Healthy'",
};

test("what a killed controller could not send is sent by the next one, in order and once", async ({ world }) => {
  let isDown = false;
  const heard = [];
  const { url } = await serverOf(({ body, query }) => {
    if (!isDown) heard.push(`${body} ${query.token}`);
    return [isDown ? 503 : 200, {}];
  });
  const revision = '{{index .rollout.metadata.annotations "rollout.argoproj.io/revision"}}';
  const keys = Object.entries(TRIGGERS).flatMap(([name, when]) => [
    [`trigger.${name}`, JSON.stringify([{ when, send: [name] }])],
    [`template.${name}`, JSON.stringify({ webhook: { hook: { method: "POST", body: `"${name} ${revision}"` } } })],
  ]);
  const subscribed = rollout({ steps: HALF_THEN_PAUSE });
  subscribed.metadata.annotations = { [`${SUBSCRIBE}.hook`]: "" };
  const data = {
    ...Object.fromEntries(keys),
    "service.webhook.hook": `url: ${url}?token=$token`,
    defaultTriggers: JSON.stringify(Object.keys(TRIGGERS)),
  };
  const secret = { ...KINDS.secret, metadata: { name: SECRET_NAME }, stringData: { token: "hunter2" } };
  await world.create(configMapOf(data, world.namespace), secret, subscribed);
  const flags = ["--watch-namespace", world.namespace, "--leader-elect=false", "--metrics-port=0", "--health-port=0"];
  const start = () => world.startProgram(CLI, "controller", ...flags);
  const annotations = () => world.all(KINDS.rollout)[0].metadata.annotations;

  const first = await start();
  await expect.poll(annotations).toHaveProperty([NOTIFIED]);
  isDown = true;
  await world.deploy("web:v2");
  await world.until({ phase: "Paused" });
  await first.stop("SIGKILL");
  isDown = false;

  await start();
  await world.cli("promote", "web");
  await world.until({ phase: "Healthy", stable: "web:v2" });
  await expect.poll(() => [heard.length, annotations()["rollstate/outbox"]]).toEqual([7, "{}"]);
  const expected = ["rollout-updated 1", "rollout-completed 1", "healthy 1"];
  expected.push("rollout-updated 2", "rollout-paused 2", "rollout-completed 2", "healthy 2");
  expect(heard).toEqual(expected.map((text) => `on-${text} hunter2`));
  expect(world.log()).not.toContain("hunter2");
});

test("a team's own configuration works, within --allow-host, where the controller's may not be read", async ({
  world,
}) => {
  const [allowed, barred] = await Promise.all([0, 1].map(() => serverOf(() => [200, {}])));
  const services = {
    "service.webhook.hook": `url: ${allowed.url}?token=$token`,
    "service.webhook.barred": `url: ${barred.url}`,
    "template.say": `message: '"{{.rollout.metadata.name}}"'`,
    subscriptions: "- {recipients: [hook, barred], triggers: [on-healthy]}",
  };
  const data = dataOf({ "on-healthy": TRIGGERS["on-healthy"] }, services);
  const secret = { ...KINDS.secret, metadata: { name: SECRET_NAME }, stringData: { token: "hunter2" } };
  await world.create(configMapOf(data, world.namespace), secret, rollout({}));
  const quiet = ["--leader-elect=false", "--metrics-port=0", "--health-port=0"];
  const flags = [...quiet, "--self-service-notification-enabled", "--allow-host", new URL(allowed.url).host];
  // It has no rights in its own namespace.
  await world.startBinary(
    "env",
    "POD_NAMESPACE=elsewhere",
    process.execPath,
    CLI,
    "controller",
    ...world.scope,
    ...flags,
  );

  await expect.poll(() => world.all(KINDS.rollout)[0].metadata.annotations).toHaveProperty([NOTIFIED]);
  await expect.poll(() => world.log()).toMatch(/gave up sending on-healthy to barred: .*allowed host/);
  expect([allowed.requests, barred.requests]).toMatchObject([[{ body: "web", query: { token: "hunter2" } }], []]);
  expect(world.log()).toContain("which takes the rights to list and watch it");
});
