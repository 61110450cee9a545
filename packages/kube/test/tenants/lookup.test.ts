import dns from "node:dns";
import { expect, onTestFinished, test, vi } from "vitest";
import { createCaller } from "../../src/index.ts";
import { serverOf } from "../adapter/support.ts";

test("a namespace whose names never resolve takes one of the resolver's turns, and leaves the other", async () => {
  const { url } = await serverOf(() => [200, {}]);
  const hanging = [];
  const lookup = vi.spyOn(dns, "lookup").mockImplementation((hostname, { all }, answer) => {
    const found = () => answer(null, all ? [{ address: "127.0.0.1", family: 4 }] : "127.0.0.1", 4);
    if (hostname.startsWith("slow")) hanging.push(found);
    else found();
  });
  onTestFinished(() => lookup.mockRestore());
  const get = async (host, { request }) =>
    (await request({ url: url.replace("127.0.0.1", host), timeoutMs: 60_000 })).status;
  const { call } = createCaller({ readSecret: async () => undefined, handlers: [{ name: "get", handle: get }] });
  const ask = (namespace, input, signal = new AbortController().signal) =>
    call({ type: "Call", id: input, handler: "get", input, target: { namespace }, secrets: {} }, signal);
  const names = () => lookup.mock.calls.map(([hostname]) => hostname);

  const giveUp = new AbortController();
  const stuck = ["slow-1.test", "slow-2.test", "slow-3.test"].map((host) => ask("shop", host, giveUp.signal));
  await expect.poll(names).toEqual(["slow-1.test"]);
  expect(await ask("billing", "billing.test")).toMatchObject({ value: 200 });

  giveUp.abort();
  await Promise.allSettled(stuck);
  const next = ask("shop", "shop.test");
  hanging[0]();
  expect(await next).toMatchObject({ value: 200 });
  expect(names()).toEqual(["slow-1.test", "billing.test", "shop.test"]);
});
