// https://docs.datadoghq.com/api/latest/metrics/: "query timeseries points" (v1) and "query scalar data" (v2).

import { type DatadogConfig, datadogConfig, type Reading } from "@rollstate/core/internal";
import * as z from "zod";
import type { HttpReply, HttpRequest } from "../calls/http.ts";
import { parseUrl } from "../calls/http.ts";
import { OwnError, quoting } from "../calls/own-error.ts";
import { endpoint, positiveDuration } from "./fields.ts";
import { SHARED_SECRETS, type Sharing } from "./profile.ts";
import type { MeasurementContext, MetricProvider } from "./provider.ts";
import { leftOut, listOf, parsed, readReply } from "./reply.ts";

const ADDRESS = "https://api.datadoghq.com";
const SHARED_SECRET = SHARED_SECRETS.datadog;
const GROUPS_SHOWN_MAX = 100;

interface Window {
  readonly fromMs: number;
  readonly toMs: number;
}

interface Api {
  ask(config: DatadogConfig, address: URL, window: Window): Pick<HttpRequest, "url" | "method" | "body">;
  /** The value is null when there is no data. */
  read(reply: HttpReply): Reading;
}

const timeseriesReply = z.object({
  status: z.string().optional(),
  error: z.string().nullish(),
  series: listOf(z.object({ pointlist: listOf(z.tuple([z.number(), z.number().nullable()])).optional() })).optional(),
});

const timeseries: Api = {
  ask({ query, queries = {}, formula, aggregator }, address, { fromMs, toMs }) {
    if (Object.keys(queries).length > 0 || formula || aggregator) {
      throw new OwnError("queries, formula and aggregator need apiVersion v2");
    }
    if (!query) throw new OwnError("the metric has no query");
    const url = endpoint(address, "/api/v1/query");
    const seconds = (ms: number): string => String(Math.floor(ms / 1000));
    url.search = new URLSearchParams({ query, from: seconds(fromMs), to: seconds(toMs) }).toString();
    return { url };
  },
  read(reply) {
    const { status, error, series } = readReply("Datadog", timeseriesReply, reply);
    // A query that is wrong is answered with 200 and no series, which must not pass for a lack of data.
    if (status === "error" || error) throw quoting("Datadog refused the query", `${error}`);
    const [first, ...others] = series ?? [];
    const value = first?.pointlist?.findLast(([, found]) => found !== null)?.[1] ?? null;
    return { kind: "value", value, ...leftOut("seriesIgnored", others.length) };
  },
};

const column = z.union([
  z.object({ type: z.literal("group"), values: listOf(listOf(z.string())).optional() }),
  z.object({ type: z.literal("number").optional(), values: listOf(z.number().nullable()).optional() }),
]);

const scalarReply = z.object({
  errors: z.string().nullish(),
  data: z
    .object({ errors: z.string().nullish(), attributes: z.object({ columns: listOf(column).optional() }).nullish() })
    .nullish(),
});

/** A query with `by {tag}` has a column for each tag. Status names the groups, or of many those at both extremes. */
function grouped(values: readonly (number | null)[], tags: readonly (readonly string[][])[]): Reading {
  if (tags.some(({ length }) => length !== values.length)) throw new OwnError("Datadog's columns differ in length");
  const nameAt = (row: number): string => tags.flatMap((column) => column[row] ?? []).join(",");
  const groups = values.flatMap((value, row) => (value === null ? [] : { name: nameAt(row), value }));
  if (groups.length === 0) return { kind: "value", value: null };
  const surplus = groups.length - GROUPS_SHOWN_MAX;
  const shown =
    surplus > 0 ? groups.toSorted((a, b) => a.value - b.value).toSpliced(GROUPS_SHOWN_MAX / 2, surplus) : groups;
  const metadata = {
    groups: JSON.stringify(shown),
    ...(surplus > 0 && { groups_truncated: "true" }),
    ...leftOut("groupsWithoutData", values.length - groups.length).metadata,
  };
  return { kind: "value", value: groups.map(({ value }) => value), metadata };
}

const scalar: Api = {
  ask({ query, queries = {}, formula, aggregator = "last" }, address, { fromMs, toMs }) {
    const named = Object.entries(queries);
    if (Boolean(query) === named.length > 0) throw new OwnError("the metric needs either query or queries");
    if (formula && named.length === 0) throw new OwnError("a formula needs queries");
    if (!formula && named.length > 1) throw new OwnError("several queries need a formula");
    const attributes = {
      from: Math.floor(fromMs),
      to: Math.floor(toMs),
      queries: (query ? [["query", query]] : named).map(([name, text]) => ({
        data_source: "metrics",
        name,
        query: text,
        aggregator,
      })),
      formulas: formula ? [{ formula }] : [],
    };
    const body = JSON.stringify({ data: { type: "scalar_request", attributes } });
    return { url: endpoint(address, "/api/v2/query/scalar"), method: "POST", body };
  },
  read(reply) {
    const { errors, data } = readReply("Datadog", scalarReply, reply);
    if (errors || data?.errors) throw quoting("Datadog refused the query", `${errors || data?.errors}`);
    const columns = data?.attributes?.columns ?? [];
    const values = columns.find((candidate) => candidate.type !== "group")?.values ?? [];
    const tags = columns.flatMap((candidate) => (candidate.type === "group" ? [candidate.values ?? []] : []));
    if (tags.length > 0 && values.length > 0) return grouped(values, tags);
    if (values.length > 1) throw new OwnError(`the query gives ${values.length} numbers, and names no groups`);
    return { kind: "value", value: values[0] ?? null };
  },
};

type Credentials = Readonly<Record<string, string | undefined>>;

async function credentialsOf(
  { secretRef: { name, namespaced } = {} }: DatadogConfig,
  { environment, ownNamespaceOnly }: Sharing,
  context: MeasurementContext,
): Promise<{ address: string; apiKey: string; appKey: string }> {
  if (namespaced && !name) throw new OwnError("secretRef.namespaced needs secretRef.name");
  if (ownNamespaceOnly && !namespaced && name && name !== SHARED_SECRET) {
    throw new OwnError(
      `this controller shares only its Secret "${SHARED_SECRET}": set secretRef.namespaced to use your own`,
    );
  }
  const { DD_API_KEY, DD_APP_KEY, DD_ADDRESS } = environment;
  const found: Credentials | undefined =
    !name && DD_API_KEY && DD_APP_KEY
      ? { "api-key": DD_API_KEY, "app-key": DD_APP_KEY, address: DD_ADDRESS }
      : await context.readSecret(name || SHARED_SECRET, namespaced ? "run" : "controller");
  const [apiKey, appKey, address] = ["api-key", "app-key", "address"].map((key) => found?.[key]?.trim());
  if (!apiKey || !appKey) {
    const place = namespaced ? `namespace "${context.namespace}"` : "the controller's namespace";
    throw new OwnError(
      `no Secret with api-key and app-key in ${place}`,
      `no Secret "${name || SHARED_SECRET}" with api-key and app-key in ${place}`,
    );
  }
  context.conceal(apiKey);
  context.conceal(appKey);
  return { address: address || ADDRESS, apiKey, appKey };
}

export function datadogProvider(options: Sharing): MetricProvider {
  return {
    name: "datadog",
    async measure(input, context) {
      const config = parsed(datadogConfig, input);
      const api = config.apiVersion === "v2" ? scalar : timeseries;
      const { address, apiKey, appKey } = await credentialsOf(config, options, context);
      const window = {
        fromMs: context.nowMs - positiveDuration("interval", config.interval || "5m"),
        toMs: context.nowMs,
      };
      const reply = await context.request({
        ...api.ask(config, parseUrl(address), window),
        headers: { "content-type": "application/json", "dd-api-key": apiKey, "dd-application-key": appKey },
        timeoutMs: positiveDuration("requestTimeout", config.requestTimeout || "10s"),
      });
      return api.read(reply);
    },
  };
}
