// The value of `template.<name>`: a message, and a block for each type of service.
import { isRecord, messageOf } from "@rollstate/core/internal";
import { compileTemplate, type Template } from "../template/index.ts";
import type { Block } from "./contract.ts";
import { respelt, text } from "./options.ts";
import { SERVICE_TYPES, TYPES, UNSUPPORTED_TYPES } from "./types.ts";

/** The keys that were written in one place, beside those that mean something there. Argo passes over the others. */
export interface Mapping {
  readonly path: string;
  readonly written: readonly string[];
  readonly known: readonly string[];
}

export interface CompiledBlock {
  readonly fields: ReadonlyMap<string, Template>;
  readonly settings: Readonly<Record<string, string>>;
}

export interface MessageTemplate {
  readonly name: string;
  readonly message: Template;
  /** By path: `slack`, or `webhook.<name>`. */
  readonly blocks: ReadonlyMap<string, CompiledBlock>;
  readonly mappings: readonly Mapping[];
}

/** Puts the place in front of whatever goes wrong. */
export function at<T>(place: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw new Error(`${place}: ${messageOf(cause)}`, { cause });
  }
}

function mappingAt(path: string, value: unknown): Record<string, unknown> {
  if (isRecord(value) || value === null || value === undefined) return value ?? {};
  throw new Error(`${path} must be a mapping`);
}

function textAt(path: string, value: unknown = ""): string {
  const { data } = text.safeParse(value);
  if (data !== undefined) return data;
  throw new Error(`${path} must be a text. If it starts with {{ or is JSON, put it in quotes or under a |`);
}

function compileAt(path: string, value: unknown): Template {
  const source = textAt(path, value);
  return at(path, () => compileTemplate(source));
}

function namesIn({ fields, settings = {} }: Block): string[] {
  return [...fields, ...Object.keys(settings)];
}

function compileBlock({ fields, settings = {} }: Block, path: string, given: Record<string, unknown>): CompiledBlock {
  const present = fields.filter((field) => field in given);
  return {
    fields: new Map(present.map((field) => [field, compileAt(`${path}.${field}`, given[field])])),
    settings: Object.fromEntries(
      Object.entries(settings).map(([field, usual]) => [field, textAt(`${path}.${field}`, given[field]) || usual]),
    ),
  };
}

/** Throws an error that names the field. Blocks for types that cannot be sent to are passed over. */
export function readTemplate(name: string, value: unknown): MessageTemplate {
  const mappings: Mapping[] = [];
  const fieldsAt = (path: string, mapping: unknown, known: readonly string[]): Record<string, unknown> => {
    const written = mappingAt(path || "it", mapping);
    mappings.push({ path, written: Object.keys(written), known });
    return respelt(written, known);
  };
  const given = fieldsAt("", value, ["message", ...SERVICE_TYPES, ...UNSUPPORTED_TYPES]);
  const blocks = new Map<string, CompiledBlock>();
  for (const [type, { block }] of TYPES) {
    if (!(type in given)) continue;
    const found = block.isByName
      ? Object.entries(mappingAt(type, given[type])).map(([service, each]) => [`${type}.${service}`, each] as const)
      : [[type, given[type]] as const];
    for (const [path, each] of found) blocks.set(path, compileBlock(block, path, fieldsAt(path, each, namesIn(block))));
  }
  return { name, message: compileAt("message", given.message), blocks, mappings };
}
