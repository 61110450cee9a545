// https://prometheus.io/docs/prometheus/latest/querying/api/

import {
  clip,
  evaluateTime,
  messageOf,
  type PrometheusConfig,
  parseJson,
  prometheusConfig,
  type Reading,
} from "@rollstate/core/internal";
import { match } from "ts-pattern";
import * as z from "zod";
import type { HttpReply, HttpRequest } from "../calls/http.ts";
import { parseUrl } from "../calls/http.ts";
import { OwnError, quoting } from "../calls/own-error.ts";
import { headersFor } from "./authentication.ts";
import { endpoint, FORM, positiveDuration } from "./fields.ts";
import type { Sharing } from "./profile.ts";
import type { MetricProvider } from "./provider.ts";
import { listOf, numberText, parsed, readReply } from "./reply.ts";
import { signerFor } from "./sigv4.ts";

const TIMEOUT_SECONDS = 30;
const ADDRESS_VARIABLE = "ARGO_ROLLOUTS_PROMETHEUS_ADDRESS";

const sample = z.tuple([z.number(), numberText]).transform(([, value]) => value);

const ERROR_TYPES = ["bad_data", "execution", "timeout", "canceled", "unavailable", "internal", "not_found"];

const failure = z.object({ status: z.literal("error"), errorType: z.string().default("error"), error: z.string() });

// A native histogram has no `value`, and must not pass for a series without samples.
const histogram = z.never({ error: "a native histogram is no number: use histogram_quantile or the like" }).optional();

const success = z.object({
  status: z.literal("success"),
  warnings: listOf(z.string()).optional(),
  data: z.discriminatedUnion("resultType", [
    z.object({ resultType: z.literal("scalar"), result: sample }),
    z.object({ resultType: z.literal("vector"), result: listOf(z.object({ histogram, value: sample })) }),
    z.object({
      resultType: z.literal("matrix"),
      result: listOf(z.object({ histograms: histogram, values: listOf(sample) })),
    }),
  ]),
});

function readingOf(reply: HttpReply): Reading {
  const failed = failure.safeParse(parseJson(reply.body)).data;
  if (failed)
    throw new OwnError(
      `Prometheus answered ${reply.status}${ERROR_TYPES.includes(failed.errorType) ? `, ${failed.errorType}` : ""}`,
      `${failed.errorType}: ${failed.error}`,
    );
  const { data, warnings = [] } = readReply("Prometheus", success, reply);
  const value = match(data)
    .with({ resultType: "scalar" }, ({ result }) => result)
    .with({ resultType: "vector" }, ({ result }) => result.map(({ value }) => value))
    .with({ resultType: "matrix" }, ({ result }) => result.flatMap(({ values }) => values))
    .exhaustive();
  // This is how Thanos and the like say that a part of the data is missing.
  const metadata = { warnings: clip(warnings.map((text) => `"${text}"`).join(", ")) };
  return { kind: "value", value, ...(warnings.length > 0 && { metadata }) };
}

function rangeOf(range: NonNullable<PrometheusConfig["rangeQuery"]>, nowMs: number): Record<string, string> {
  const seconds = (field: "start" | "end"): string => {
    try {
      return String(evaluateTime(range[field] ?? "", nowMs) / 1000);
    } catch (error) {
      throw quoting(`rangeQuery.${field}`, messageOf(error));
    }
  };
  const stepMs = positiveDuration("rangeQuery.step", range.step ?? "");
  return { start: seconds("start"), end: seconds("end"), step: String(stepMs / 1000) };
}

export function prometheusProvider(sharing: Sharing): MetricProvider {
  return {
    name: "prometheus",
    async measure(input, context) {
      const config = parsed(prometheusConfig, input);
      const { query = "", rangeQuery, insecure, timeout } = config;
      const address = config.address || sharing.environment[ADDRESS_VARIABLE];
      if (!address) throw new OwnError(`the metric has no address, and ${ADDRESS_VARIABLE} is not set`);
      if (timeout !== undefined && timeout < 0) throw new OwnError("timeout must not be negative");
      const url = endpoint(parseUrl(address), rangeQuery ? "/api/v1/query_range" : "/api/v1/query");
      // An instant query names no time, so that a controller whose clock is ahead asks for no future.
      const form = new URLSearchParams({ query, ...(rangeQuery && rangeOf(rangeQuery, context.nowMs)) });
      const transport = { timeoutMs: (timeout || TIMEOUT_SECONDS) * 1000, insecure };
      const sign = signerFor(config, url, sharing);
      const ask = async (wanted: HttpRequest): Promise<HttpReply> => context.request((await sign?.(wanted)) ?? wanted);
      const headers = await headersFor(config, transport, context);
      const post = { method: "POST", headers: { ...headers, ...FORM }, body: form.toString() };
      let reply = await ask({ ...transport, url, ...post });
      // A long query needs POST, which some proxies turn away.
      if ([403, 405, 501].includes(reply.status)) {
        for (const [name, value] of form) url.searchParams.set(name, value);
        reply = await ask({ ...transport, url, headers });
      }
      return readingOf(reply);
    },
  };
}
