import { KINDS } from "@rollstate/core/internal";
import { ApiError, readObject, readSnapshot } from "@rollstate/kube";
import { expect, test } from "vitest";
import { clientOf, configMap } from "./support.ts";

const MAPS = { ...KINDS.configMap, namespace: "ns" };

test("a snapshot misses no object that is adopted while it is read, and carries the caller's feedback", async () => {
  const orphan = configMap("map", 1);
  const adopted = { ...orphan, metadata: { ...orphan.metadata, ownerReferences: [{ controller: true, uid: "web" }] } };
  const states = [orphan, adopted];
  const { client, requests } = await clientOf(() => [200, { metadata: {}, items: [states.shift()] }]);
  const needs = () => ["web", ""].map((owner) => ({ ...MAPS, owner }));
  const feedback = { measurements: [{ id: "one", kind: "value", value: 1 }] };

  const snapshot = await readSnapshot(client, configMap("web", 1), { needs }, { feedback });
  expect(snapshot).toMatchObject({ objects: [orphan], feedback });
  expect(requests).toHaveLength(1);
});

test("an object that is missing is undefined, and one that may not be read is an error", async () => {
  const { client } = await clientOf(({ path }) => [path.endsWith("/missing") ? 404 : 403, { message: "no" }]);
  expect(await readObject(client, { ...MAPS, name: "missing" })).toBeUndefined();
  const error = await readObject(client, { ...MAPS, name: "hidden" }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ApiError);
  expect(error).toMatchObject({ name: "ApiError", status: 403, message: "no" });
  await expect(readObject(client, { ...MAPS, name: "" })).rejects.toThrow("give the name of the ConfigMap");
});

test("an optional need that cannot be read holds nothing up, and is not reported as answered", async () => {
  const { client } = await clientOf(({ path }) => [path.endsWith("/missing") ? 404 : 403, { message: "no" }]);
  const [missing, hidden] = ["missing", "hidden"].map((name) => ({ ...MAPS, name }));
  const read = (...needs) => readSnapshot(client, configMap("web", 1), { needs: () => needs });

  expect((await read(missing, { ...hidden, optional: true })).answered).toEqual([missing]);
  await expect(read({ ...hidden, optional: true }, hidden)).rejects.toThrow("no");
});
