// Rendered manifests hold `{{…}}` too: Argo's arguments, and Go templates for Vault or Prometheus. Those are inside
// text, and do not use Helm's own names.

import type { FieldPath } from "../diagnostic.ts";
import { pathWhere } from "../values.ts";
import type { TextFault } from "./fault.ts";
import { UNQUOTED_BRACES } from "./syntax.ts";

const GO_ACTION = /^\{\{(-\s|\s*([.$("]|\/\*|(if|else|end|range|with|define|template|include|tpl|[a-z]\w* )\b))/;
const HELM_ONLY =
  /\{\{-?[^{}\n]{0,200}?((?<![\w)])\.(Values|Release|Chart|Capabilities|Files)\b|\b(include|template) ")/;

export const HELM_WARNING = {
  severity: "warning",
  code: "helm-template",
  message: "skipped: this is a Helm template that has not been rendered",
  remedy: "pipe the output of `helm template` in, with - as the path",
} as const;

/** Where a document that does not parse shows that Helm has yet to render it. */
export function helmOffset(text: string, fault: TextFault): number | undefined {
  if (fault.message === UNQUOTED_BRACES && GO_ACTION.test(text.slice(fault.offset))) return fault.offset;
  if (!text.includes("{{")) return undefined;
  const offset = text.replace(/(?<=^|\s)#.*/g, (comment) => " ".repeat(comment.length)).search(HELM_ONLY);
  return offset < 0 ? undefined : offset;
}

/** The same for a value that did parse, as it does when every action stands inside text. */
export function helmPath(value: unknown): FieldPath | undefined {
  return pathWhere(value, (text) => typeof text === "string" && HELM_ONLY.test(text));
}
