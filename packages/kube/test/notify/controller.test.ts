// Notifications through the whole controller, over the simulator's API server and to a server on loopback.
import { isWrite } from "@rollstate/core";
import { KINDS, pathOf, refOf } from "@rollstate/core/internal";
import { CONFIG_MAP_NAME, Outbox, SECRET_NAME } from "@rollstate/notify";
import { expect, onTestFinished, test, vi } from "vitest";
import { rollout } from "../../../core/test/rollout/rig.ts";
import { configMapOf, dataOf, SUBSCRIBE } from "../../../notify/test/configured.ts";
import { Queue } from "../../src/loop/queue.ts";
import { Notifier } from "../../src/notify/notifier.ts";
import { Metrics } from "../../src/observe/metrics.ts";
import { apiOf, eventually, run } from "../adapter/fake-api.ts";
import { serverOf } from "../adapter/support.ts";

const secretOf = (namespace, token) => ({
  ...KINDS.secret,
  metadata: { name: SECRET_NAME, namespace },
  data: { token: btoa(token) },
});

/** Each service is a path of one server. */
const configMapFor = (url, services, more = {}, namespace = "argo-rollouts") =>
  configMapOf(
    dataOf(
      { "on-rollout-updated": "", "on-rollout-completed": "" },
      {
        ...Object.fromEntries(services.map((name) => [`service.webhook.${name}`, `url: ${url}/${name}?token=$token`])),
        "template.say": JSON.stringify({ message: '"{{.rollout.metadata.name}}"', webhook: blocksOf(services) }),
        ...more,
      },
    ),
    namespace,
  );
const blocksOf = (services) =>
  Object.fromEntries(services.map((name) => [name, { method: "POST", body: '"{{.rollout.metadata.name}}"' }]));

const subscriber = (subscriptions, name = "shop") =>
  rollout(
    { strategy: { canary: {} } },
    {
      name,
      namespace: "ns",
      annotations: Object.fromEntries(subscriptions.map((each) => [`${SUBSCRIBE}.${each}`, ""])),
    },
  );

/** The fake answers a GET by name alone, and here the namespace is the point. */
function clusterOf(...objects) {
  const api = apiOf(...objects);
  api.intercept = ({ method, path }) => {
    if (method !== "GET" || !path.endsWith(SECRET_NAME)) return undefined;
    const body = api.all().find((object) => pathOf(refOf(object)) === path);
    return { status: body ? 200 : 404, body };
  };
  return api;
}

const saves = (api) => api.sent.filter(({ body }) => body?.metadata?.resourceVersion && body.metadata.annotations);
const outboxOf = (api) => api.get("shop").metadata.annotations["rollstate/outbox"];
const hasReplicaSet = (api) => api.all().some(({ kind }) => kind === "ReplicaSet");
const eventsOf = (api, reason) => api.all().flatMap((event) => (event.reason === reason ? event.message : []));

function spyOn({ prototype }, method) {
  const spy = vi.spyOn(prototype, method);
  onTestFinished(() => spy.mockRestore());
  return spy;
}

test("a channel that hangs delays no rollout and no other channel, and a successor sends what it was owed", async () => {
  let isHanging = true;
  const { url, requests } = await serverOf(({ path }, response) => {
    if (path !== "/slow" || !isHanging) return [200, {}];
    hanging.push(response);
  });
  const hanging = [];
  const subscribed = ["slow", "quick"].flatMap((name) => [
    `on-rollout-updated.${name}`,
    `on-rollout-completed.${name}`,
  ]);
  const api = clusterOf(
    configMapFor(url, ["slow", "quick"]),
    secretOf("argo-rollouts", "hunter2"),
    subscriber(subscribed),
    subscriber([], "plain"),
  );
  const first = run(api, {});
  const paths = () => requests.map(({ path }) => path).sort();
  await eventually(paths).toEqual(["/quick", "/quick", "/slow"]);
  await eventually(() => api.all().filter(({ kind }) => kind === "ReplicaSet")).toHaveLength(2);
  expect(requests[0]).toMatchObject({ method: "POST", query: { token: "hunter2" }, body: "shop" });

  hanging[0].writeHead(503).end("the token hunter2 is busy");
  await eventually(() => eventsOf(api, "NotificationFailed")).toEqual([expect.stringMatching(/try again.*503/)]);
  await first.shutDown();
  expect(JSON.parse(outboxOf(api)).letters).toHaveLength(2);
  const stored = api.all().filter(({ kind }) => kind !== "Secret");
  expect(JSON.stringify([first.log.lines, stored])).not.toContain("hunter2");
  expect(JSON.stringify(stored.filter(({ kind }) => kind === "ReplicaSet"))).not.toContain("outbox");
  expect(first.log.lines.filter(({ message }) => message?.startsWith("stale"))).toEqual([]);

  isHanging = false;
  run(api, {});
  await eventually(() => outboxOf(api)).toBeUndefined();
  expect(paths()).toEqual(["/quick", "/quick", "/slow", "/slow", "/slow"]);
  expect(saves(api).filter(({ path }) => !path.endsWith("/shop"))).toEqual([]);
});

test.for([true, false])("a namespace's own configuration has only its own Secret: %s", async (selfService) => {
  const [{ url, requests }, barred] = await Promise.all([0, 1].map(() => serverOf(() => [200, {}])));
  const api = clusterOf(
    configMapFor(url, ["both"]),
    secretOf("argo-rollouts", "the-controllers"),
    configMapFor(url, ["both"], { "service.webhook.barred": `url: ${barred.url}` }, "ns"),
    secretOf("ns", "the-teams"),
    subscriber(["on-rollout-updated.both", "on-rollout-updated.barred"]),
  );
  const { shutDown } = run(api, {}, { notifications: { selfService }, allowedHosts: [new URL(url).host] });
  await eventually(() => eventsOf(api, selfService ? "NotificationFailed" : "InvalidSubscription")).toEqual([
    expect.stringContaining(selfService ? "allowed host" : 'the service "barred" is not configured'),
  ]);
  await eventually(() => requests.length).toBeGreaterThan(0);
  await shutDown();
  const tokens = requests.map(({ query }) => query.token).sort();
  expect([tokens, barred.requests]).toEqual([["the-controllers", ...(selfService ? ["the-teams"] : [])], []]);
});

test("a new ConfigMap takes effect on a Rollout at rest, and its messages are counted", async () => {
  const notified = spyOn(Metrics, "notified");
  const { url, requests } = await serverOf(() => [200, {}]);
  const api = clusterOf(subscriber([]));
  run(api, {}, { metricsEndpoint: { host: "127.0.0.1", port: 0 } });
  await eventually(() => api.get("shop").metadata.annotations).toHaveProperty(["rollout.argoproj.io/revision"]);
  const subscriptions = "- {recipients: [all], triggers: [on-x]}";
  api.create(configMapFor(url, ["all"], { subscriptions, "trigger.on-x": "- {when: 'true', send: [say]}" }));
  await eventually(() => api.get("shop").metadata.annotations).toHaveProperty(["notified.notifications.argoproj.io"]);
  expect(requests).toHaveLength(1);
  const page = [...(await notified.mock.contexts[0].page()).more].join("");
  expect(page).toContain('notification_send_success{namespace="ns",name="shop",type="Normal",reason="on-x"} 1\n');
  expect(page).toContain('notification_send_count{namespace="ns",name="shop"} 1\n');
});

test("an update goes on, and its messages go out, while the outbox may not be written", async () => {
  const { url, requests } = await serverOf(() => [200, {}]);
  const api = apiOf(configMapFor(url, ["a"]), subscriber(["on-rollout-updated.a"]));
  api.intercept = ({ body }) => body?.metadata?.annotations?.["rollstate/outbox"] && { status: 403, body: {} };
  const { log } = run(api, {});
  await eventually(() => [requests.length, hasReplicaSet(api)]).toEqual([1, true]);
  expect(log.lines.filter(({ message }) => message?.startsWith("cannot record notifications"))).toHaveLength(1);
});

test("a write that is refused sends nothing", async () => {
  const { url, requests } = await serverOf(() => [200, {}]);
  const more = { "trigger.on-scaling-replica-set": "- send: [say]" };
  const api = apiOf(configMapFor(url, ["a"], more), subscriber(["on-scaling-replica-set.a"]));
  const isCreation = ({ method, path }) => method === "POST" && path.endsWith("/replicasets");
  api.intercept = (request) => (isCreation(request) ? { status: 403, body: {} } : undefined);
  const { shutDown } = run(api, {});
  await eventually(() => api.sent.filter(isCreation).length).toBeGreaterThan(2);
  await shutDown();
  expect([saves(api).length > 0, requests]).toEqual([true, []]);
});

test("with no right to its ConfigMap, the controller runs updates and says what it lacks", async () => {
  const api = apiOf(configMapFor("http://hook.invalid", ["a"]), subscriber(["on-rollout-updated.a"]));
  api.intercept = ({ path }) => (path.includes(CONFIG_MAP_NAME) ? { status: 403, body: {} } : undefined);
  const { log } = run(api, {});
  await eventually(() => [hasReplicaSet(api), eventsOf(api, "InvalidSubscription")]).toEqual([
    true,
    [expect.stringContaining("the controller cannot read a ConfigMap")],
  ]);
  expect(log.lines.filter(({ message }) => message?.startsWith("no notifications are sent"))).toMatchObject([
    { namespace: "argo-rollouts", message: expect.stringContaining("the rights to list and watch it") },
  ]);
  expect(saves(api)).toEqual([]);
});

test("a bug in working out messages stops no update", async () => {
  for (const method of ["look", "announce"]) spyOn(Outbox, method).mockImplementation(() => expect.fail("a bug"));
  const api = apiOf(configMapFor("http://hook.invalid", ["a"]), subscriber(["on-rollout-updated.a"]));
  const { log } = run(api, {});
  await eventually(() => hasReplicaSet(api)).toBe(true);
  expect(log.lines).toContainEqual(expect.objectContaining({ message: "cannot work out its notifications: a bug" }));
});

test("recording that a message was sent causes no pass, and nothing is kept of it", async () => {
  const [look, tell] = [spyOn(Notifier, "look"), spyOn(Queue, "tell")];
  const hanging = [];
  const { url } = await serverOf((_, response) => void hanging.push(response));
  const subscriptions = "- {recipients: [a], triggers: [on-rollout-updated]}";
  const api = clusterOf(configMapFor(url, ["a"], { subscriptions }), subscriber([]));
  run(api, {});
  const isAtRest = () => hasReplicaSet(api) && !look.mock.lastCall[2].some(isWrite);
  await eventually(() => [hanging.length, isAtRest()]).toEqual([1, true]);
  tell.mockClear();
  hanging[0].end();
  await eventually(() => look.mock.contexts[0].mailboxes.size).toBe(0);
  expect([outboxOf(api), tell.mock.calls]).toEqual([undefined, []]);
});

test("a dry run names what cannot work, and sends nothing", async () => {
  const { url, requests } = await serverOf(() => [200, {}]);
  const more = { "service.opsgenie": "", "trigger.on-x": "- {when: 'true', send: [say]}" };
  const api = clusterOf(configMapFor(url, ["a"], more), subscriber(["on-x.a", "on-x.opsgenie"]));
  const { log, shutDown } = run(api, {}, { dryRun: true });
  await eventually(() => log.lines.some(({ action }) => action)).toBe(true);
  await shutDown();
  expect(log.lines.filter(({ level }) => level === "warn")).toMatchObject([
    { key: "service.opsgenie", message: expect.stringContaining('"opsgenie" is not supported') },
    { key: "service.webhook.a", message: expect.stringContaining("has a $key that the Secret") },
    { obstacles: [expect.stringMatching(/subscribe\.on-x\.opsgenie.*not supported/)] },
  ]);
  expect([requests, api.sent.filter(({ method }) => method !== "GET")]).toEqual([[], []]);
});
