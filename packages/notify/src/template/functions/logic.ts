// Defaults, types and failing on purpose.
import { failExpression as fail, toText } from "@rollstate/core/internal";
import { Dict, deepEqual, Func, Instant, Integer, isTrue, List, typeOf, type Value } from "../value.ts";
import { define, type Functions } from "./define.ts";

/** As Go's package reflect names it. */
function kindOf(value: Value): string {
  if (value === null) return "invalid";
  if (value instanceof List) return "slice";
  if (value instanceof Dict) return "map";
  if (value instanceof Instant) return "struct";
  if (value instanceof Func) return "func";
  if (value instanceof Integer && value.type.startsWith("time."))
    return value.type === "time.Duration" ? "int64" : "int";
  return typeOf(value);
}

const typeIs = define(["string", "any"], (type, value) => typeOf(value) === type);

export const LOGIC: Functions = {
  default: define(["any", "...any"], (fallback, [given = null]) => (isTrue(given) ? given : fallback)),
  empty: define(["any"], (value) => !isTrue(value)),
  coalesce: define(["...any"], (values) => values.find(isTrue) ?? null),
  all: define(["...any"], (values) => values.every(isTrue)),
  any: define(["...any"], (values) => values.some(isTrue)),
  ternary: define(["any", "any", "bool"], (yes, no, condition) => (condition ? yes : no)),
  fail: define(["string"], (message) => fail(toText(message))),
  typeOf: define(["any"], typeOf),
  typeIs,
  typeIsLike: typeIs,
  kindOf: define(["any"], kindOf),
  kindIs: define(["string", "any"], (kind, value) => kindOf(value) === kind),
  deepEqual: define(["any", "any"], (a, b, { budget }) => deepEqual(a, b, budget)),
};
