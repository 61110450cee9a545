// Whether a template could write JSON, found by trying each way through its blocks with a stand-in for each value.
import { isJson, placeAfter } from "./json-text.ts";
import type { Body, Node, Pipeline, Program } from "./syntax.ts";

/** Of all outlines together, at each node. Past it, the template gets the benefit of the doubt. */
const WORK_MAX = 4_000_000;
const WRITES_VALUE = /^(quote|len|(to|mustTo)\w*Json)$/;

/** Any other action may write a comma or a brace, as `printf` or a variable can. */
function writesOneValue({ commands }: Pipeline): boolean {
  const [last] = commands.at(-1) ?? [];
  return last?.kind === "function" && WRITES_VALUE.test(last.name);
}

interface Outline {
  readonly text: string;
  readonly place: ReturnType<typeof placeAfter>;
}

/** True only if no variables could make it write JSON, or nothing. */
export function isNeverJson(program: Program): boolean {
  let work = 0;

  /** Undefined once anything could have been written. */
  function after(node: Node, outlines: readonly Outline[]): readonly Outline[] | undefined {
    const added = node.kind === "text" ? node.text : "";
    work += outlines.reduce((sum, { text }) => sum + text.length + added.length + 16, 0);
    if (work > WORK_MAX) return undefined;
    if (node.kind === "text")
      return outlines.map(({ text, place }) => ({ text: text + added, place: placeAfter(added, place) }));
    if ("body" in node) {
      const [taken, otherwise] = [walk(node.body, outlines), walk(node.otherwise, outlines)];
      return taken && otherwise && [...taken, ...otherwise];
    }
    if (node.kind !== "action") return undefined;
    if (node.pipeline.variables.length > 0 || outlines.every(({ place }) => place === "inside")) return outlines;
    const isValue = (outline: Outline): boolean =>
      writesOneValue(node.pipeline) || /:\s*$/.test(outline.text.slice(-99));
    if (!outlines.every((outline) => outline.place === "outside" && isValue(outline))) return undefined;
    return outlines.map(({ text, place }) => ({ text: `${text}""`, place }));
  }

  function walk(body: Body, start: readonly Outline[]): readonly Outline[] | undefined {
    return body.reduce<readonly Outline[] | undefined>((outlines, node) => outlines && after(node, outlines), start);
  }

  const outlines = walk(program.body, [{ text: "", place: "outside" }]);
  return outlines?.every(({ text }) => text.trim() !== "" && !isJson(text)) ?? false;
}
