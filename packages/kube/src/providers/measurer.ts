import { fillSecrets, type Measure, type MeasurementResult, type Reading } from "@rollstate/core/internal";
import * as z from "zod";
import { type OutsideOptions, Trip } from "../calls/outside.ts";
import { sharesByNamespace } from "../calls/shares.ts";
import { cloudWatchProvider } from "./cloudwatch.ts";
import { datadogProvider } from "./datadog.ts";
import { graphiteProvider } from "./graphite.ts";
import { influxdbProvider } from "./influxdb.ts";
import { kayentaProvider } from "./kayenta.ts";
import { newRelicProvider } from "./new-relic.ts";
import { prometheusProvider } from "./prometheus.ts";
import type { MeasurementContext, MetricProvider } from "./provider.ts";
import { describeMismatch, parsed } from "./reply.ts";
import { reported, reportedMetadata, shortened } from "./report.ts";
import { skywalkingProvider } from "./skywalking.ts";
import { wavefrontProvider } from "./wavefront.ts";
import { webProvider } from "./web.ts";

const MEASUREMENT_MS_MAX = 600_000;

export interface MeasurerOptions extends OutsideOptions {
  /** In addition to the built-in ones. */
  readonly providers?: readonly MetricProvider[] | undefined;
  /** Holds the Secrets that all namespaces share, such as Datadog's. */
  readonly controllerNamespace: string;
  /** Of the Secrets there, a metric may then use only its provider's default, such as `datadog`. */
  readonly ownNamespaceOnly?: boolean | undefined;
  /** `process.env` by default. */
  readonly environment?: NodeJS.ProcessEnv | undefined;
}

export interface Measurer {
  /** For the `providers` of `createReconciler`, so that a Rollout which needs another is invalid. */
  readonly providerNames: readonly string[];
  /** Never rejects: whatever goes wrong is a result of kind `error`. */
  measure(action: Measure, signal: AbortSignal): Promise<MeasurementResult>;
}

const metadata = z.record(z.string(), z.string()).optional();

/** A user's provider may be plain JavaScript. */
const readingSchema: z.ZodType<Reading> = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("value"), value: z.unknown(), metadata }),
  z.object({
    kind: z.literal("verdict"),
    verdict: z.enum(["Successful", "Failed", "Inconclusive"]),
    shown: z.string().optional(),
    message: z.string().optional(),
    metadata,
  }),
  z.object({ kind: z.literal("running"), message: z.string(), resumeAfterMs: z.number(), metadata }),
  z.object({ kind: z.literal("error"), message: z.string() }),
]);

function builtInProviders({ environment = process.env, ownNamespaceOnly }: Partial<MeasurerOptions>): MetricProvider[] {
  const sharing = { environment, ownNamespaceOnly };
  const prometheus = prometheusProvider(sharing);
  return [
    prometheus,
    { ...prometheus, name: "prometheus+sigv4" },
    webProvider,
    datadogProvider(sharing),
    newRelicProvider(sharing),
    wavefrontProvider,
    cloudWatchProvider,
    graphiteProvider,
    influxdbProvider(sharing),
    skywalkingProvider,
    kayentaProvider,
  ];
}

/** The core runs Jobs itself, with ordinary writes. */
export const builtInProviderNames: readonly string[] = [...builtInProviders({}).map(({ name }) => name), "job"];

/** Answers `Measure` actions with the built-in providers and your own. No result holds a secret. */
export function createMeasurer(options: MeasurerOptions): Measurer {
  const { controllerNamespace } = options;
  const all = [...builtInProviders(options), ...(options.providers ?? [])];
  const providers = new Map(all.map((provider) => [provider.name, provider]));
  const shareOf = sharesByNamespace();

  async function measure(action: Measure, cancelled: AbortSignal): Promise<MeasurementResult> {
    const nowMs = Date.now();
    const { namespace } = action.target;
    const trip = new Trip(options, namespace, shareOf(namespace));
    const { secrecy } = trip;
    const provider = providers.get(action.provider);
    const reading = await trip
      .run(provider?.timeoutMs ?? MEASUREMENT_MS_MAX, cancelled, async (reach) => {
        if (!provider) throw new Error(`the provider "${action.provider}" is not available`);
        const context: MeasurementContext = {
          ...reach,
          namespace,
          nowMs,
          resumed: action.resumed,
          schedule: action.schedule,
          async readSecret(name, from) {
            const data = await trip.readSecret(from === "run" ? namespace : controllerNamespace, name);
            for (const value of Object.values(data ?? {})) secrecy.conceal(value);
            return data;
          },
        };
        const refs = action.secrets.flatMap(({ parts }) => parts.filter((part) => typeof part !== "string"));
        const revealed = fillSecrets(action, await trip.reveal(refs));
        const found = parsed(readingSchema, await provider.measure(revealed.config, context));
        return { ...reported(found, { action, revealed, secrecy, nowMs }), ...reportedMetadata(found, secrecy) };
      })
      .catch(
        (error: unknown): Reading => ({
          kind: "error",
          message: shortened(secrecy.message(error instanceof z.core.$ZodError ? describeMismatch(error) : error)),
        }),
      );
    return { ...reading, id: action.id, startedAt: new Date(nowMs).toISOString() };
  }

  return { providerNames: [...new Set([...builtInProviderNames, ...providers.keys()])], measure };
}
