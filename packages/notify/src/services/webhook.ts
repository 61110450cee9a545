import * as z from "zod";
import { serviceType } from "./contract.ts";
import { bodyOfType, urlPath } from "./formats/index.ts";
import { durationMs, flag, line, struct, text, url, whole } from "./options.ts";
import { joined } from "./requests.ts";

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

const header = struct({
  name: line.refine((name) => TOKEN.test(name), "is not a header's name"),
  value: line.default(""),
});

const options = struct({
  url,
  headers: z
    .array(header, "must be a list")
    .default([])
    .transform((headers) => Object.fromEntries(headers.map(({ name, value }) => [name.toLowerCase(), value]))),
  basicAuth: struct({ username: text.default(""), password: text.default("") }).optional(),
  insecureSkipVerify: flag,
  retryMax: whole.optional(),
  retryWaitMin: durationMs.optional(),
  retryWaitMax: durationMs.optional(),
});

export const webhook = serviceType({
  options,
  block: { fields: ["path", "body"], settings: { method: "GET" }, isByName: true },
  formats({ headers }) {
    const body = bodyOfType(headers["content-type"]);
    return { message: body, body, path: urlPath };
  },
  credentials: ({ url, headers: { "content-type": _, ...headers }, basicAuth }) => [
    url,
    ...Object.values(headers),
    basicAuth?.password ?? "",
  ],
  // As in Argo, zero is the same as not set, so it takes a negative number to turn retries off.
  retry: ({ retryMax, retryWaitMin, retryWaitMax }) =>
    retryMax || retryWaitMin || retryWaitMax
      ? {
          retriesMax: Math.max(retryMax || Infinity, 0),
          waitMinMs: retryWaitMin || 1000,
          waitMaxMs: retryWaitMax || Math.max(retryWaitMin ?? 0, 5000),
        }
      : undefined,
  problemIn: ({ method = "GET" }) => (TOKEN.test(method) ? undefined : "method is not an HTTP method"),
  sendings: ({ options, content }) => [
    {
      kind: "http",
      url: content.path ? joined(options.url, content.path) : options.url,
      method: content.method ?? "GET",
      headers: options.headers,
      login: options.basicAuth,
      // Only a block gives a method, and with a block the message is not the body.
      body: content.method ? (content.body ?? "") : content.message,
      insecure: options.insecureSkipVerify,
    },
  ],
});
