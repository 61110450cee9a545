// A configured service: a type, bound to the options of one `service.<type>.<name>`.
import type { Scope, Template } from "../template/index.ts";
import type { Content, Receipt, Retry, Sending, ServiceType, Thread } from "./contract.ts";
import { type Format, isJsonFormat, plain } from "./formats/index.ts";
import { at, type MessageTemplate } from "./message-template.ts";
import { read } from "./options.ts";
import { TYPES } from "./types.ts";

export interface Service {
  readonly type: string;
  readonly name: string;
  /** If its options say how often to try. */
  readonly retry?: Retry | undefined;
  /** Why nothing can be sent to this recipient. */
  problemWith(recipient: string): string | undefined;
  /** Renders a `send` list. The result holds none of the options. Throws if it could not be sent. */
  compose(templates: readonly MessageTemplate[], scope: Scope): Content;
  /** The fields of its block that must be JSON, and are not whatever they are given. */
  malformedIn(template: MessageTemplate): string[];
  /** Texts that no output may hold. A function, so that printing a service does not print them. */
  credentials(): readonly string[];
  /** Messages of one group and recipient share a thread. */
  groupOf(content: Content): string | undefined;
  /** To be sent in order, up to the first that fails. They hold the credentials. */
  sendings(content: Content, recipient: string, thread?: Thread): readonly Sending[];
  receipt(body: string): Receipt;
}

function filledOnly(fields: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== ""));
}

function compose(
  { block }: ServiceType<unknown>,
  path: string,
  formats: Readonly<Record<string, Format>>,
  templates: readonly MessageTemplate[],
  scope: Scope,
): Content {
  let message = "";
  let fields: Record<string, string> = {};
  for (const { name, blocks, message: source } of templates) {
    const render = (place: string, field: string, template: Template): string =>
      at(`template.${name}: ${place}`, () => (formats[field] ?? plain)(template.pieces(scope)));
    message = render("message", "message", source) || message;
    const own = blocks.get(path);
    if (!own) continue;
    const rendered = [...own.fields].map(([field, template]) => [field, render(`${path}.${field}`, field, template)]);
    fields = { ...(block.overlays && fields), ...filledOnly({ ...own.settings, ...Object.fromEntries(rendered) }) };
  }
  return { message, ...fields };
}

/** Throws an error that names the option, and quotes no value. */
export function readService(type: string, name: string, given: unknown): Service {
  const kind = TYPES.get(type);
  if (!kind) throw new Error(`services of the type "${type}" are not supported`);
  const options = read(kind.options, given);
  const path = kind.block.isByName ? `${type}.${name}` : type;
  const formats = kind.formats?.(options) ?? {};
  return {
    type,
    name,
    retry: kind.retry?.(options),
    problemWith: (recipient) => kind.problemWith?.(recipient, options),
    compose(templates, scope) {
      const content = compose(kind, path, formats, templates, scope);
      const problem = kind.problemIn?.(content);
      if (problem) throw new Error(problem);
      return content;
    },
    malformedIn: ({ blocks }) =>
      [...(blocks.get(path)?.fields ?? [])]
        .filter(([field, template]) => isJsonFormat(formats[field]) && template.isNeverJson())
        .map(([field]) => `${path}.${field}`),
    credentials: () => kind.credentials(options),
    groupOf: (content) => kind.groupOf?.(content),
    sendings: (content, recipient, thread) => kind.sendings({ options, content, recipient, thread }),
    receipt: (body) => kind.receipt?.(body) ?? {},
  };
}
