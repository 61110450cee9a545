// What a metric may say to each of Argo's providers.
import * as z from "zod/mini";
import type { PodMetadata, StringMap } from "./common.ts";
import { intOrString, stringMap } from "./common.ts";
import type { OtherFields } from "./kubernetes.ts";
import { schemaFor } from "./schema-for.ts";

/** Exactly one of these. */
export type MetricProviders = {
  prometheus?: PrometheusConfig;
  web?: WebConfig;
  datadog?: DatadogConfig;
  job?: JobConfig;
  kayenta?: KayentaConfig;
  cloudWatch?: CloudWatchConfig;
  newRelic?: { profile?: string; query: string; timeout?: number };
  wavefront?: { address?: string; query?: string };
  graphite?: { address?: string; query?: string };
  influxdb?: { profile?: string; query?: string };
  skywalking?: { address?: string; query?: string; interval?: string };
  /** The settings of a provider of your own, under its name. */
  plugin?: Record<string, unknown>;
};

export type Authentication = {
  basicAuth?: { username?: string; password?: string };
  oauth2?: { tokenUrl?: string; clientId?: string; clientSecret?: string; scopes?: string[] };
  sigv4?: { region?: string; profile?: string; roleArn?: string };
};

type HttpSettings = { insecure?: boolean; headers?: { key: string; value: string }[]; authentication?: Authentication };

export type PrometheusConfig = HttpSettings & {
  address?: string;
  query?: string;
  rangeQuery?: { start?: string; end?: string; step?: string };
  timeout?: number;
};

export type WebConfig = HttpSettings & {
  url: string;
  method?: string;
  body?: string;
  jsonBody?: unknown;
  jsonPath?: string;
  timeoutSeconds?: number;
};

export type DatadogConfig = {
  apiVersion?: "v1" | "v2";
  interval?: string;
  query?: string;
  queries?: StringMap;
  formula?: string;
  aggregator?: "avg" | "min" | "max" | "sum" | "last" | "percentile" | "mean" | "l2norm" | "area";
  secretRef?: { name?: string; namespaced?: boolean };
  requestTimeout?: string;
};

type JobContainer = OtherFields & { name: string; env?: (OtherFields & { name: string })[] | null };

export type JobConfig = {
  metadata?: OtherFields & PodMetadata;
  spec: OtherFields & {
    template: OtherFields & {
      spec?: OtherFields & { containers?: JobContainer[] | null; initContainers?: JobContainer[] | null };
    };
  };
};

type KayentaScope = { scope: string; region: string; step: number; start?: string; end?: string };

export type KayentaConfig = {
  address: string;
  application: string;
  canaryConfigName: string;
  metricsAccountName: string;
  configurationAccountName: string;
  storageAccountName: string;
  threshold: { pass: number; marginal: number };
  scopes: { name: string; controlScope: KayentaScope; experimentScope: KayentaScope }[];
  lookback?: boolean;
};

export type CloudWatchConfig = {
  interval?: string;
  metricDataQueries: {
    id?: string;
    expression?: string;
    label?: string;
    period?: number | string;
    returnData?: boolean;
    metricStat?: {
      metric?: { namespace?: string; metricName?: string; dimensions?: { name?: string; value?: string }[] };
      period?: number | string;
      stat?: string;
      unit?: string;
    };
  }[];
};

const text = z.optional(z.string());
const headers = z.optional(z.array(z.strictObject({ key: z.string(), value: z.string() })));

const authentication = z.strictObject({
  basicAuth: z.optional(z.strictObject({ username: text, password: text })),
  oauth2: z.optional(
    z.strictObject({ tokenUrl: text, clientId: text, clientSecret: text, scopes: z.optional(z.array(z.string())) }),
  ),
  sigv4: z.optional(z.strictObject({ region: text, profile: text, roleArn: text })),
});

export const prometheusConfig = schemaFor<PrometheusConfig>()(
  z.strictObject({
    address: text,
    query: text,
    rangeQuery: z.optional(z.strictObject({ start: text, end: text, step: text })),
    timeout: z.optional(z.int()),
    insecure: z.optional(z.boolean()),
    headers,
    authentication: z.optional(authentication),
  }),
);

export const webConfig = schemaFor<WebConfig>()(
  z.strictObject({
    url: z.string(),
    method: text,
    body: text,
    jsonBody: z.optional(z.unknown()),
    jsonPath: text,
    timeoutSeconds: z.optional(z.int()),
    insecure: z.optional(z.boolean()),
    headers,
    authentication: z.optional(authentication),
  }),
);

export const datadogConfig = schemaFor<DatadogConfig>()(
  z.strictObject({
    apiVersion: z.optional(z.enum(["v1", "v2"])),
    interval: text,
    query: text,
    queries: z.optional(stringMap),
    formula: text,
    aggregator: z.optional(z.enum(["avg", "min", "max", "sum", "last", "percentile", "mean", "l2norm", "area"])),
    secretRef: z.optional(z.strictObject({ name: text, namespaced: z.optional(z.boolean()) })),
    requestTimeout: text,
  }),
);

const containers = z.array(
  z.looseObject({ name: z.string(), env: z.nullish(z.array(z.looseObject({ name: z.string() }))) }),
);

/** Only the outline: the rest of a Job is the API server's to judge. */
export const jobConfig = z.strictObject({
  metadata: z.optional(z.looseObject({ labels: z.optional(stringMap), annotations: z.optional(stringMap) })),
  spec: z.looseObject({
    template: z.looseObject({
      spec: z.optional(z.looseObject({ containers: z.nullish(containers), initContainers: z.nullish(containers) })),
    }),
  }),
});

const kayentaScope = z.strictObject({ scope: z.string(), region: z.string(), step: z.int(), start: text, end: text });

export const kayentaConfig = z.strictObject({
  address: z.string(),
  application: z.string(),
  canaryConfigName: z.string(),
  metricsAccountName: z.string(),
  configurationAccountName: z.string(),
  storageAccountName: z.string(),
  threshold: z.strictObject({ pass: z.int(), marginal: z.int() }),
  scopes: z.array(z.strictObject({ name: z.string(), controlScope: kayentaScope, experimentScope: kayentaScope })),
  lookback: z.optional(z.boolean()),
});

const cloudWatchMetric = z.strictObject({
  namespace: text,
  metricName: text,
  dimensions: z.optional(z.array(z.strictObject({ name: text, value: text }))),
});

export const cloudWatchConfig = z.strictObject({
  interval: text,
  metricDataQueries: z.array(
    z.strictObject({
      id: text,
      expression: text,
      label: text,
      period: z.optional(intOrString),
      returnData: z.optional(z.boolean()),
      metricStat: z.optional(
        z.strictObject({
          metric: z.optional(cloudWatchMetric),
          period: z.optional(intOrString),
          stat: text,
          unit: text,
        }),
      ),
    }),
  ),
});

export const newRelicConfig = z.strictObject({ profile: text, query: z.string(), timeout: z.optional(z.int()) });
export const wavefrontConfig = z.strictObject({ address: text, query: text });
export const graphiteConfig = wavefrontConfig;
export const influxdbConfig = z.strictObject({ profile: text, query: text });
export const skywalkingConfig = z.strictObject({ address: text, query: text, interval: text });

export const metricProviders = schemaFor<MetricProviders>()(
  z.strictObject({
    prometheus: z.optional(prometheusConfig),
    web: z.optional(webConfig),
    datadog: z.optional(datadogConfig),
    job: z.optional(jobConfig),
    kayenta: z.optional(kayentaConfig),
    cloudWatch: z.optional(cloudWatchConfig),
    newRelic: z.optional(newRelicConfig),
    wavefront: z.optional(wavefrontConfig),
    graphite: z.optional(graphiteConfig),
    influxdb: z.optional(influxdbConfig),
    skywalking: z.optional(skywalkingConfig),
    plugin: z.optional(z.record(z.string(), z.unknown())),
  }),
);
