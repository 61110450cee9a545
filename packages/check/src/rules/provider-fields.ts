// Fields that the CRD lets pass, and with which every measurement is an Error. The simulator asks no provider.
import { kayentaConfig, parseDuration } from "@rollstate/core/internal";
import { valueAt } from "../manifests/values.ts";
import type { Metric } from "./metrics.ts";
import type { Rule } from "./rule.ts";

/** What a field needs, and whether its text, which is empty if it is absent, gives that. */
type Demand = readonly [needs: string, isMet: (text: string) => boolean];

const isPositive = (text: string): boolean => (parseDuration(text) ?? 0) > 0;

const QUERY: Demand = ["a query", (text) => text.trim() !== ""];
const ADDRESS: Demand = ["an address that starts with http:// or https://", (text) => /^\s*https?:/i.test(text)];

const DEMANDS = new Map<string, Readonly<Record<string, Demand>>>(
  Object.entries<Record<string, Demand>>({
    newRelic: { query: QUERY, timeout: ["a timeout that is not negative", (text) => !text.startsWith("-")] },
    wavefront: { query: QUERY, address: ["a bare host as its address", (text) => /^[\w.-]+$/.test(text)] },
    cloudWatch: {
      metricDataQueries: ["at least one of metricDataQueries", (text) => text !== ""],
      interval: ["a positive duration as its interval", (text) => text === "" || isPositive(text)],
    },
    graphite: { address: ADDRESS, query: ["a query with target=", (text) => /\btarget(\[\])?\s*=/.test(text)] },
    influxdb: { query: QUERY },
    skywalking: { address: ADDRESS, query: QUERY, interval: ["an interval, such as 5m", isPositive] },
    kayenta: { address: ADDRESS },
  }),
);

type Lack = readonly [field: string, needs: string];

function lackOfScopes({ query, intervalMs }: Metric): Lack[] {
  const { scopes = [], lookback } = kayentaConfig.safeParse(query.config).data ?? {};
  return scopes.flatMap(({ controlScope, experimentScope }): Lack[] => {
    const uneven = (["start", "end"] as const).find((field) => !controlScope[field] !== !experimentScope[field]);
    if (uneven) return [["scopes", `${uneven} in both controlScope and experimentScope, or in neither`]];
    const hasStart = controlScope.start || lookback || intervalMs > 0;
    return hasStart ? [] : [["scopes", "a start in each scope, or lookback, or an interval on the metric"]];
  });
}

function lacksOf(metric: Metric): Lack[] {
  const { provider, config, secrets } = metric.query;
  const unmet = Object.entries(DEMANDS.get(provider) ?? {}).flatMap(([field, [needs, isMet]]): Lack[] =>
    isMet(`${valueAt(config, [field]) ?? ""}`) ? [] : [[field, needs]],
  );
  // What a secret holds is not known here.
  return [...unmet, ...(provider === "kayenta" ? lackOfScopes(metric) : [])].filter(
    ([field]) => !secrets.some(({ path }) => path[0] === "config" && path[1] === field),
  );
}

export const analysisCannotMeasure: Rule = {
  id: "analysis-cannot-measure",
  reason: "A metric whose every measurement is an Error aborts a good release.",
  remedy: "give the provider the field that it needs",
  find: ({ analyses }) =>
    analyses
      .flatMap(({ metrics }) => metrics)
      .flatMap((metric) => {
        const { name, source, query } = metric;
        const [[, needs] = []] = lacksOf(metric);
        if (!source || !needs) return [];
        const message = `metric "${name}" cannot be measured: ${query.provider} needs ${needs}`;
        return { ...source, path: [...source.path, "provider", query.provider], message };
      }),
};
