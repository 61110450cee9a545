import { type LabelSelector, labelFault } from "@rollstate/core/internal";

type Requirement = NonNullable<LabelSelector["matchExpressions"]>[number];

const KEY = String.raw`([\w./-]+)`;
const PRESENCE = new RegExp(`^(!?) ?${KEY}$`);
const EQUALITY = new RegExp(`^${KEY} ?(==?|!=) ?([\\w.-]*)$`);
const MEMBERSHIP = new RegExp(`^${KEY} (in|notin) ?\\(([^()]*)\\)$`);

function requirementOf(text: string): Requirement | undefined {
  const [, not, present] = PRESENCE.exec(text) ?? [];
  if (present) return { key: present, operator: not ? "DoesNotExist" : "Exists" };
  const [, key, sign, values = ""] = EQUALITY.exec(text) ?? MEMBERSHIP.exec(text) ?? [];
  const operator = sign === "!=" || sign === "notin" ? "NotIn" : "In";
  return key ? { key, operator, values: values.split(",").map((value) => value.trim()) } : undefined;
}

/** Reads a selector as `kubectl -l` takes it, such as `team=shop,tier in (web, api)`. Throws if it is none. */
export function parseLabelSelector(text: string): LabelSelector {
  const parts = text.replace(/\s+/g, " ").match(/(?:\([^()]*\)|[^,])+/g) ?? [];
  const matchExpressions = parts
    .map((part) => part.trim())
    .filter(Boolean)
    .map((part) => {
      const requirement = requirementOf(part);
      const fault = requirement && labelFault(requirement.key, requirement.values ?? []);
      if (requirement && !fault) return requirement;
      throw new Error(`the selector "${part}" ${fault ? `is wrong: ${fault}` : "must use =, !=, in, notin or !"}`);
    });
  return { matchExpressions };
}
