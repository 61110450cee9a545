import { createReconciler, toRequest } from "@rollstate/core";
import { KINDS } from "@rollstate/core/internal";
import { describe, expect, test } from "vitest";
import { withinRights } from "../../src/api/rights.ts";
import { apiOf, eventually, label, object, run } from "./fake-api.ts";
import { configMap, memoryLog } from "./support.ts";

const denied = (verb: string) => ({ status: 403, body: { message: `User "u" cannot ${verb} resource "things"` } });

/** One stored object, under a role with these verbs. */
function serverWith(stored, verbs: string[], refusal = denied) {
  const sent = [];
  async function send({ method, path, body }) {
    const verb = { GET: path.includes("?") ? "list" : "get", PATCH: "patch", PUT: "update" }[method];
    sent.push(verb);
    if (!verbs.includes(verb)) return refusal(verb);
    const { apiVersion, kind, ...item } = stored;
    const items = path.endsWith(stored.metadata.name) ? [item] : [];
    return { status: 200, body: { get: stored, list: { apiVersion, kind: `${kind}List`, items } }[verb] ?? body };
  }
  return { sent, client: withinRights({ send }, memoryLog()) };
}

describe("under a role that gives update and not patch", () => {
  const cached = configMap("a", 7);
  const stored = { ...cached, data: { unseen: "by the cache" } };
  const patch = toRequest(label(cached, "new"));

  test.for(["get", "list"])("the whole object is read with %s, and written back at its version", async (verb) => {
    const { client, sent } = serverWith(stored, [verb, "update"]);
    const { body } = await client.send(patch);
    expect(body).toEqual({ ...stored, metadata: { ...stored.metadata, labels: { mark: "new" } } });
    sent.length = 0;
    await client.send(patch);
    expect(sent).toEqual([verb, "update"]);
  });

  test("a precondition that no longer holds is a conflict, and nothing is written", async () => {
    const { client, sent } = serverWith(configMap("a", 8), ["get", "update"]);
    expect((await client.send(patch)).status).toBe(409);
    expect(sent).not.toContain("update");
  });

  test("an object that a list does not show is not found, by name", async () => {
    const { client } = serverWith(configMap("other", 1), ["list"]);
    expect(await client.send({ method: "GET", path: patch.path })).toMatchObject({
      status: 404,
      body: { details: { name: "a" } },
    });
  });

  test.for([
    ["neither is allowed", stored, ["get"]],
    ["it cannot be read", stored, ["update"]],
    ["an update would round a number", { ...stored, spec: [{ id: 2 ** 60 }] }, ["get", "update"]],
  ])("the answer names patch if %s", async ([, held, verbs]) => {
    expect(await serverWith(held, verbs).client.send(patch)).toEqual(denied("patch"));
  });

  test("a policy's refusal is not gone around", async () => {
    const { client, sent } = serverWith(stored, ["get", "update"], () => ({
      status: 403,
      body: { message: "frozen" },
    }));
    expect((await client.send(patch)).body.message).toBe("frozen");
    expect(sent).toEqual(["patch"]);
  });
});

describe("under a role that gives watch and not list", () => {
  /** What passes see of PodTemplates, whose watch begins with those that are `cached`. */
  function passesWith(verbs: string[], need: object, objects = [], cached = []) {
    const api = apiOf(object(KINDS.rollout, "web"), ...objects);
    api.intercept = async ({ path }, { onLine }) => {
      if (!path.includes("podtemplates")) return undefined;
      const verb = path.includes("watch=true") ? "watch" : path.includes("?") ? "list" : "get";
      if (!verbs.includes(verb)) return denied(verb);
      if (verb !== "watch") return undefined;
      if (!path.includes("resourceVersion=0&")) return { status: 504, body: { message: "Too large resource version" } };
      for (const object of cached) onLine(JSON.stringify({ type: "ADDED", object }));
      if (path.endsWith("timeoutSeconds=1")) return { status: 200, body: "" };
    };
    const seen = [];
    const reconcile = (snapshot, rollout) => {
      if (snapshot.feedback.failure) return createReconciler().reconcile(snapshot, rollout);
      seen.push(snapshot.objects.map(({ metadata }) => metadata.name));
      return [];
    };
    const { log } = run(api, { needs: () => [{ ...KINDS.podTemplate, namespace: "ns", ...need }], reconcile });
    return { seen, errors: () => log.lines.filter(({ level }) => level === "error").map(({ message }) => message) };
  }

  test.for([[["t"]], [[]]])("no pass runs before the server has answered by name, here with %j", async ([names]) => {
    const objects = names.map((name) => object(KINDS.podTemplate, name));
    const { seen } = passesWith(["get", "watch"], { name: "t" }, objects);
    await eventually(() => seen.length).toBeGreaterThan(0);
    expect(seen[0]).toEqual(names);
  });

  test("nor does one trust what a lagging server's watch begins with", async () => {
    const deleted = { ...KINDS.podTemplate, metadata: { name: "t", namespace: "ns", uid: "u", resourceVersion: "1" } };
    const { seen } = passesWith(["get", "watch"], { name: "t" }, [], [deleted]);
    await eventually(() => seen.length).toBeGreaterThan(0);
    expect(seen[0]).toEqual([]);
  });

  test.for([
    ["list", ["get", "watch"], {}],
    ["list", ["get"], { name: "t" }],
    ["get", ["watch"], { name: "t" }],
  ])("a pass that needs %s is held, and says so", async ([verb, verbs, need]) => {
    const { seen, errors } = passesWith(verbs, need);
    await eventually(() => errors()[0]).toContain(`cannot ${verb} resource`);
    expect(seen).toEqual([]);
  });
});
