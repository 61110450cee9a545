import { sha1 } from "@noble/hashes/legacy.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { type Budget, compileExpression, type Expression, messageOf } from "@rollstate/core/internal";
import { listOf, mapOf, readYaml, text } from "./yaml.ts";

/** One item of a `trigger.<name>`. */
export interface Condition {
  /** Its name in Argo's record: its place in the list, and a hash of `when`. */
  readonly key: string;
  /** Without it, the condition sends on its trigger's Event, and never on state. */
  readonly when?: Expression;
  readonly oncePer?: Expression;
  /** The names of templates. */
  readonly send: readonly string[];
  /** Whether time alone can make it hold. */
  readonly readsClock: boolean;
}

// The languages' own types do not have it, though browsers and Node do.
declare function btoa(bytes: string): string;

/** Argo also gives `secrets`. Here it could reach the record through `oncePer`, and the log through an error. */
const VARIABLES = ["rollout", "analysisRuns"];
const CONDITIONS = listOf(mapOf({ when: text, oncePer: text, send: listOf(text) }));

/** SHA-1, in base64 for URLs. */
export function digestOf(source: string): string {
  const base64 = btoa(String.fromCharCode(...sha1(utf8ToBytes(source))));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replace("=", "");
}

/** Throws an error that names the condition and the field. */
export function readTrigger(source: string, budget: Budget): Condition[] {
  return readYaml(CONDITIONS, source).map((condition, index) => {
    const compiled = (field: "when" | "oncePer"): Expression | undefined => {
      try {
        return condition[field] ? compileExpression(condition[field], VARIABLES, budget) : undefined;
      } catch (error) {
        throw new Error(`[${index}].${field}: ${messageOf(error)}`);
      }
    };
    return {
      key: `[${index}].${digestOf(condition.when)}`,
      when: compiled("when"),
      oncePer: compiled("oncePer"),
      send: condition.send,
      readsClock: /\bnow\s*\(/i.test(`${condition.when} ${condition.oncePer}`),
    };
  });
}
