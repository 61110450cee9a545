// Wavefront's REST API, "chart/api": the one point of each series that is nearest to now.

import { wavefrontConfig } from "@rollstate/core/internal";
import * as z from "zod";
import { parseUrl } from "../calls/http.ts";
import { OwnError, quoting } from "../calls/own-error.ts";
import { SHARED_SECRETS } from "./profile.ts";
import type { MetricProvider } from "./provider.ts";
import { listOf, parsed, readReply } from "./reply.ts";

const TIMEOUT_MS = 30_000;
/** One point at a granularity of seconds, even if that is outside the window, which has no length. */
const SETTINGS = { g: "s", p: "1", i: "true", strict: "false" };
const WITHOUT_EXTRAS = { autoEvents: "false", listmode: "false", includeObsoleteMetrics: "false" };

type Point = [seconds: number, value: number];

const answer = z.object({
  timeseries: listOf(z.object({ data: listOf(z.tuple([z.number(), z.number()])).optional() })).optional(),
  warnings: z.string().nullish(),
  errorType: z.string().nullish(),
  errorMessage: z.string().nullish(),
});

function nearest(points: readonly Point[], seconds: number): Point {
  if (points.length === 0) throw new OwnError("a series has no point");
  return points.reduce((best, next) => (Math.abs(next[0] - seconds) < Math.abs(best[0] - seconds) ? next : best));
}

export const wavefrontProvider: MetricProvider = {
  name: "wavefront",
  async measure(input, context) {
    const { address = "", query = "" } = parsed(wavefrontConfig, input);
    // Each token is kept under its host's name, so it can go to no other.
    const tokens = await context.readSecret(SHARED_SECRETS.wavefront, "controller");
    const token = new Map(Object.entries(tokens ?? {})).get(address)?.trim();
    if (!token) {
      throw new OwnError(
        `the controller's namespace has no Secret "${SHARED_SECRETS.wavefront}" with the address, a bare host, as a key`,
      );
    }
    const now = Math.floor(context.nowMs / 1000);
    const url = parseUrl(`https://${address}/api/v2/chart/api`);
    const window = { s: `${now}000`, e: `${now}000` };
    url.search = new URLSearchParams({ q: query, ...window, ...SETTINGS, ...WITHOUT_EXTRAS }).toString();
    const headers = { accept: "application/json", authorization: `Bearer ${token}` };
    const reply = await context.request({ url, headers, timeoutMs: TIMEOUT_MS });
    const { timeseries = [], warnings, errorType, errorMessage } = readReply("Wavefront", answer, reply);
    if (errorMessage) throw quoting("Wavefront refused the query", `${errorType}: ${errorMessage}`);
    if (timeseries.length === 0) throw new OwnError("the query gave no series");
    const points = timeseries.map(({ data = [] }) => nearest(data, now));
    const each = (part: (point: Point) => number): unknown =>
      points.length === 1 ? points.map(part)[0] : points.map(part);
    const metadata = {
      timestamps: JSON.stringify(each(([seconds]) => seconds)),
      drift: JSON.stringify(each(([seconds]) => seconds - now)),
      ...(warnings && { warnings }),
    };
    return { kind: "value", value: each(([, value]) => value), metadata };
  },
};
