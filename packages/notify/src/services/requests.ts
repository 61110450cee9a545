import { isRecord, parseJson } from "@rollstate/core/internal";
import type { HttpSending } from "./contract.ts";

interface Extras {
  readonly headers?: HttpSending["headers"];
  readonly insecure?: boolean;
}

export function joined(base: string, path: string): string {
  return `${base.replace(/(?<!\/)\/+$/, "")}/${path.replace(/^\/+/, "")}`;
}

/** JSON can spell half a character, which `encodeURIComponent` refuses. */
export function percentEncoded(text: string): string {
  return encodeURIComponent(text.replace(/\p{Surrogate}/gu, "\uFFFD"));
}

export function formOf(fields: Readonly<Record<string, string | undefined>>): string {
  return Object.entries(fields)
    .flatMap(([name, value]) => (value === undefined ? [] : `${name}=${percentEncoded(value)}`))
    .join("&");
}

function post(url: string, type: string, body: string, { headers, insecure = false }: Extras): HttpSending {
  return { kind: "http", url, method: "POST", headers: { "content-type": type, ...headers }, body, insecure };
}

export function postJson(url: string, body: unknown, extras: Extras = {}): HttpSending {
  return post(url, "application/json", JSON.stringify(body), extras);
}

export function postForm(url: string, fields: Parameters<typeof formOf>[0], extras: Extras = {}): HttpSending {
  return post(url, "application/x-www-form-urlencoded", formOf(fields), extras);
}

export function fieldsOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

export function replyOf(body: string): Record<string, unknown> {
  return fieldsOf(parseJson(body));
}

/** The items of a field whose format has made sure that it is a JSON list. */
export function itemsOf(field: string | undefined): unknown[] {
  return field === undefined ? [] : JSON.parse(field);
}

export function needsRecipient(what: string): (recipient: string) => string | undefined {
  return (recipient) => (recipient === "" ? `the recipient must be ${what}, but is empty` : undefined);
}
