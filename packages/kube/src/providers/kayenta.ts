// Kayenta judges by itself, and takes its time. The first request starts an execution, whose id status then keeps.

import { formatTime, type KayentaConfig, kayentaConfig, parseTime, type Reading } from "@rollstate/core/internal";
import * as z from "zod";
import { parseUrl } from "../calls/http.ts";
import { OwnError, quoting } from "../calls/own-error.ts";
import { endpoint, JSON_BODY } from "./fields.ts";
import type { MeasurementContext, MetricProvider } from "./provider.ts";
import { listOf, parsed, readReply } from "./reply.ts";

const TIMEOUT_MS = 15_000;
const POLL_MS = 15_000;
const RUNNING = "Kayenta is judging the canary";

/** It becomes a part of a path. */
const id = z.string().regex(/^\w[\w.-]*$/, "expected an id");
const configs = listOf(z.object({ id: z.unknown(), name: z.string().nullish() }));
const started = z.object({ canaryExecutionId: id });
const execution = z.object({
  complete: z.boolean(),
  status: z.string().nullish(),
  result: z.object({ judgeResult: z.object({ score: z.object({ score: z.number() }).nullish() }).nullish() }).nullish(),
});

type Ask = <T>(schema: z.ZodType<T>, path: string, query?: Record<string, string>, body?: object) => Promise<T>;

function defaultStart({ lookback }: KayentaConfig, { nowMs, schedule }: MeasurementContext): string {
  const startMs = lookback ? parseTime(schedule?.runStartedAt) : nowMs - (schedule?.intervalMs ?? 0);
  if (startMs === undefined || (!lookback && startMs === nowMs)) {
    throw new OwnError("a scope without a start needs lookback, or an interval on the metric");
  }
  return formatTime(startMs);
}

function scopesOf(config: KayentaConfig, context: MeasurementContext): object {
  const scopes = config.scopes.map(({ name, controlScope, experimentScope }) => {
    const uneven = (["start", "end"] as const).find((field) => !controlScope[field] !== !experimentScope[field]);
    if (uneven) throw new OwnError(`set ${uneven} in both controlScope and experimentScope, or in neither`);
    const [control, experiment] = [controlScope, experimentScope].map(({ scope, region, step, start, end }) => ({
      scope,
      location: region,
      step,
      start: start || defaultStart(config, context),
      end: end || formatTime(context.nowMs),
    }));
    return [name, { controlScope: control, experimentScope: experiment }];
  });
  return Object.fromEntries(scopes);
}

async function start(config: KayentaConfig, context: MeasurementContext, ask: Ask): Promise<string> {
  const { application, metricsAccountName, configurationAccountName, storageAccountName } = config;
  const body = { scopes: scopesOf(config, context), thresholds: config.threshold };
  const known = await ask(configs, "/canaryConfig", { application, configurationAccountName });
  const found = known.find(({ name }) => name === config.canaryConfigName);
  if (!found) throw quoting("Kayenta has no canary config of that name", config.canaryConfigName);
  const accounts = { application, metricsAccountName, configurationAccountName, storageAccountName };
  return (await ask(started, `/canary/${parsed(id, found.id)}`, accounts, body)).canaryExecutionId;
}

function verdictOn({ result, status }: z.infer<typeof execution>, { threshold }: KayentaConfig): Reading {
  const exact = result?.judgeResult?.score?.score;
  if (exact === undefined) throw quoting("Kayenta's execution ended without a score", status ?? "no status");
  const score = Math.trunc(exact);
  const verdict = score >= threshold.pass ? "Successful" : score >= threshold.marginal ? "Inconclusive" : "Failed";
  return { kind: "verdict", verdict, shown: `${score}` };
}

export const kayentaProvider: MetricProvider = {
  name: "kayenta",
  async measure(input, context) {
    const config = parsed(kayentaConfig, input);
    const ask: Ask = async (schema, path, query, body) => {
      const url = endpoint(parseUrl(config.address), path);
      url.search = new URLSearchParams(query).toString();
      const post = body && { method: "POST", headers: JSON_BODY, body: JSON.stringify(body) };
      return readReply("Kayenta", schema, await context.request({ url, timeoutMs: TIMEOUT_MS, ...post }));
    };
    context.disclose?.(RUNNING);
    const running = { kind: "running", message: RUNNING, resumeAfterMs: POLL_MS } as const;
    if (!context.resumed) return { ...running, metadata: { canaryExecutionId: await start(config, context, ask) } };
    const { canaryExecutionId } = parsed(started, context.resumed);
    const found = await ask(execution, `/canary/${canaryExecutionId}`, {
      storageAccountName: config.storageAccountName,
    });
    return found.complete ? verdictOn(found, config) : running;
  },
};
