import { type Builtin, unary } from "../runtime.ts";
import type { NodeOf } from "../syntax.ts";
import { typeOf } from "../value.ts";
import { COLLECTION_FUNCTIONS } from "./collections.ts";
import { NUMBER_FUNCTIONS } from "./numbers.ts";
import { PREDICATES, type Predicate } from "./predicates.ts";
import { STRING_FUNCTIONS } from "./strings.ts";
import { TIME_FUNCTIONS } from "./time.ts";

export const FUNCTIONS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries<Builtin>({
    ...NUMBER_FUNCTIONS,
    ...STRING_FUNCTIONS,
    ...COLLECTION_FUNCTIONS,
    ...TIME_FUNCTIONS,
    type: unary(typeOf),
    // Argo adds these two. Both look at the whole result, whatever their first argument is.
    isNil: unary((_, { result }) => result === null),
    default: { arity: [2, 2], call: ([, fallback = null], { result }) => result ?? fallback },
  }),
);

/** `count` and `sum` are plain functions without a body. So is `sortBy` with a field's name, as Expr 1.15 had it. */
export function predicateOf({ name, args: [, body] }: NodeOf<"call">): Predicate | undefined {
  const isName = body?.kind === "literal" || (body?.kind === "variable" && body.name !== "#");
  const isPlain = body ? name === "sortBy" && isName : FUNCTIONS.has(name);
  return isPlain ? undefined : PREDICATES.get(name);
}
