// From a metric's fields to the parts of a request.

import { parseDuration } from "@rollstate/core/internal";
import { OwnError } from "../calls/own-error.ts";

export const FORM = { "content-type": "application/x-www-form-urlencoded" };
export const JSON_BODY = { "content-type": "application/json" };

export function formEncode(text: string): string {
  return new URLSearchParams({ "": text }).toString().slice(1);
}

export function positiveDuration(field: string, text: string): number {
  const ms = parseDuration(text) ?? 0;
  if (ms <= 0)
    throw new OwnError(`${field} is not a positive duration`, `${field}: "${text}" is not a positive duration`);
  return ms;
}

/** The server's address, which may have a path of its own, followed by an API's path. */
export function endpoint(address: URL, path: string): URL {
  const url = new URL(address);
  url.pathname = url.pathname.replace(/\/+$/, "") + path;
  return url;
}
