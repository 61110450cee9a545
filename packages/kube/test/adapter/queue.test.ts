import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Queue } from "../../src/loop/queue.ts";

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] }));
afterEach(() => void vi.useRealTimers());

/** A queue whose work ends only when the test says so. In `shop/a!`, `shop` is the namespace and `!` means urgent. */
function queueOf(concurrency: number, onStart = (_key: string) => {}) {
  const started = [];
  const finishers = new Map();
  const queue = new Queue({
    work(key) {
      started.push(key);
      onStart(key);
      return new Promise((resolve) => finishers.set(key, resolve)).finally(() => finishers.delete(key));
    },
    concurrency,
    namespaceOf: (key) => key.split("/").at(-2) ?? "",
    isUrgent: (key) => key.endsWith("!"),
  });
  const settled = async (action: () => unknown) => {
    action();
    for (let turn = 0; turn < 3; turn++) await new Promise(setImmediate);
    return started.join("");
  };
  return {
    queue,
    settled,
    running: (prefix = "") => [...finishers.keys()].filter((key) => key.startsWith(prefix)),
    add: (keys: Iterable<string>) => settled(() => [...keys].map((key) => queue.add(key))),
    finish: (key: string, delayMs?: number) => settled(() => finishers.get(key)(delayMs)),
    wait: (ms: number) => settled(() => vi.advanceTimersByTime(ms)),
  };
}

test("keys take turns, within the limit, and one that is added while it runs goes to the back once", async () => {
  const { add, finish } = queueOf(2);
  expect(await add("aabc")).toBe("ab");
  expect(await add("aa")).toBe("ab");
  expect(await finish("a")).toBe("abc");
  expect(await finish("b")).toBe("abca");
  expect(await finish("a")).toBe("abca");
});

test("in a flood of routine news a key waits up to a second, for one run on all of it, and urgent news does not wait", async () => {
  const { queue, settled, running, finish, wait } = queueOf(1000);
  const tell = (key, urgent = false) => settled(() => queue.tell(key, urgent));
  await tell("quiet");
  expect(running("quiet")).toHaveLength(1);
  await settled(() => Array.from({ length: 500 }, (_, index) => queue.tell(`flood-${index}`)));
  for (const key of ["late", "late", "aborted", "late"]) await tell(key);
  await tell("aborted", true);
  expect([running("late"), running("aborted")]).toEqual([[], ["aborted"]]);
  await wait(1000);
  expect(running()).toHaveLength(503);
  await finish("late");
  await finish("aborted");
  expect((await wait(60_000)).match(/late|aborted/g)).toEqual(["aborted", "late"]);
  expect(queue.depth).toBe(0);
});

test("a delay runs out, or is cut short and then forgotten", async () => {
  const { add, finish, wait } = queueOf(1);
  await add("a");
  await finish("a", 1000);
  expect(await wait(999)).toBe("a");
  expect(await wait(1)).toBe("aa");
  await finish("a", 1000);
  expect(await add("a")).toBe("aaa");
  await finish("a");
  expect(await wait(5000)).toBe("aaa");
});

test("a delay of years does not overflow into none", async () => {
  const { add, finish, wait } = queueOf(1);
  await add("a");
  await finish("a", 1e11);
  expect(await wait(60_000)).toBe("a");
});

test("stuck work gives up its turn, up to a limit", async () => {
  const { add, wait } = queueOf(1);
  expect(await add("abcdefghij")).toBe("a");
  expect(await wait(5000)).toBe("ab");
  for (let round = 0; round < 10; round++) await wait(5000);
  expect(await wait(5000)).toBe("abcdefgh");
});

test("stopping waits for what runs and starts nothing", async () => {
  const { queue, add, finish } = queueOf(1);
  await add("ab");
  const stopped = vi.fn();
  void queue.stop().then(stopped);
  await add("c");
  expect(stopped).not.toHaveBeenCalled();
  expect(await finish("a", 1)).toBe("a");
  expect(stopped).toHaveBeenCalled();
});

const keysOf = (namespace: string, count: number, suffix = "") =>
  Array.from({ length: count }, (_, index) => `${namespace}/${index}${suffix}`);

test("a namespace may use every worker, but a second gets its half at once and keeps it", async () => {
  const { add, finish, running } = queueOf(4);
  await add(keysOf("big", 20));
  await add(keysOf("small", 20));
  expect([running("big").length, running("small").length]).toEqual([4, 2]);
  for (let round = 0; round < 8; round++) await finish(running()[0]);
  expect([running("big").length, running("small").length]).toEqual([2, 2]);
});

test("namespaces take turns, however much each has waiting", async () => {
  const { add, finish, running } = queueOf(1);
  await add([...keysOf("a", 9), ...keysOf("b", 2), ...keysOf("c", 1)]);
  for (let round = 0; round < 4; round++) await finish(running()[0]);
  expect(await finish(running()[0])).toBe("a/0b/0c/0a/1b/1a/2");
});

test("whatever hangs in other namespaces, and since whenever, new work starts at once", async () => {
  const hang = fc.record({
    namespace: fc.constantFrom("x", "y", "z"),
    count: fc.integer({ min: 1, max: 60 }),
    suffix: fc.constantFrom("", "!"),
    thenMs: fc.constantFrom(0, 1000, 5000),
  });
  const property = fc.asyncProperty(fc.array(hang, { maxLength: 25 }), async (hangs) => {
    const { add, finish, running, wait } = queueOf(4);
    for (const [round, { namespace, count, suffix, thenMs }] of hangs.entries()) {
      await add(keysOf(namespace, count, `-${round}${suffix}`));
      await wait(thenMs);
      for (const key of ["calm/a", "calm/b!"]) {
        await add([key]);
        expect(running("calm")).toEqual([key]);
        await finish(key);
      }
    }
    // For each pool: eight times the workers, and past that each namespace's own.
    expect(running().length).toBeLessThanOrEqual(2 * (8 * 4 + 3 * 4));
    vi.clearAllTimers();
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("once a namespace is stuck, the others have all the workers", async () => {
  const { add, running, wait } = queueOf(4);
  await add(keysOf("hung", 100));
  await wait(5000);
  await add(keysOf("calm", 100));
  expect(running("calm")).toHaveLength(4);
});

test("a key that turns urgent waits for no routine work, whether it waits or runs", async () => {
  const { queue, add, finish, settled } = queueOf(1);
  await add("abcd");
  expect(await settled(() => queue.add("d", true))).toBe("ad");
  await settled(() => [queue.add("a", true), queue.add("a", false)]);
  await finish("d");
  expect(await finish("a")).toBe("adab");
  await finish("b");
  expect(await finish("c")).toBe("adabc");
});

test("a namespace whose work holds the event loop sits out for as long", async () => {
  const { add, finish, wait } = queueOf(4, (key) => key.startsWith("greedy") && vi.advanceTimersByTime(1000));
  expect(await add([...keysOf("greedy", 2), "calm/0"])).toBe("greedy/0calm/0");
  await finish("greedy/0");
  expect(await wait(999)).toBe("greedy/0calm/0");
  expect(await wait(1)).toBe("greedy/0calm/0greedy/1");
});
