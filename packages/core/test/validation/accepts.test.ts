import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod/mini";
import { acceptorOf } from "../../src/validation/accepts.ts";

const key = fc.constantFrom("a", "b", "constructor");
const leaves = [z.string(), z.boolean(), z.unknown(), z.int32(), z.enum(["a"]), z.string().check(z.minLength(1))];
const { schema } = fc.letrec((tie) => {
  const shape = fc.dictionary(fc.constantFrom("a", "b"), tie("schema"), { noNullPrototype: true });
  return {
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...leaves),
      fc.tuple(fc.constantFrom(z.optional, z.nullable, z.nullish, z.array), tie("schema")).map(([of, it]) => of(it)),
      fc.tuple(fc.constantFrom(z.object, z.strictObject, z.looseObject), shape).map(([of, it]) => of(it)),
      fc.tuple(fc.constantFrom(z.string(), z.enum(["a", "b"])), tie("schema")).map(([keys, it]) => z.record(keys, it)),
    ),
  };
});
const value = fc.anything({ key, values: [fc.constantFrom("", "a", true, 1, 0.5, null, undefined)], maxKeys: 2 });

test("the quick test never passes what zod refuses, and passes most of what it accepts", () => {
  const counts = { sound: 0, passed: 0 };
  const agrees = (given, values) => {
    const accepts = acceptorOf(given);
    for (const each of values) {
      const [isSound, isPassed] = [given.safeParse(each).success, accepts(each)];
      if (isPassed) expect(isSound).toBe(true);
      counts.sound += Number(isSound);
      counts.passed += Number(isPassed);
    }
  };
  fc.assert(fc.property(schema, fc.array(value, { minLength: 20 }), agrees), { seed: 1, numRuns: 400 });
  expect(counts.passed).toBeGreaterThan(0.9 * counts.sound);
});
