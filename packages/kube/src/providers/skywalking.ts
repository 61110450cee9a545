// https://skywalking.apache.org/docs/main/latest/en/api/query-protocol/

import { skywalkingConfig } from "@rollstate/core/internal";
import { parseUrl } from "../calls/http.ts";
import { OwnError } from "../calls/own-error.ts";
import { endpoint, positiveDuration } from "./fields.ts";
import { askGraphql } from "./graphql.ts";
import type { MetricProvider } from "./provider.ts";
import { parsed } from "./reply.ts";

const TIMEOUT_MS = 30_000;

/** `2026-01-31 0905`. SkyWalking reads it in its own time zone, which the controller's `TZ` must match. */
function minuteOf(ms: number): string {
  const local = new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString();
  return local.slice(0, 16).replace("T", " ").replace(":", "");
}

export const skywalkingProvider: MetricProvider = {
  name: "skywalking",
  async measure(input, context) {
    const { address = "", query = "", interval = "" } = parsed(skywalkingConfig, input);
    const { nowMs } = context;
    const start = minuteOf(nowMs - positiveDuration("interval", interval));
    const variables = { duration: { start, end: minuteOf(nowMs), step: "MINUTE" } };
    const url = endpoint(parseUrl(address), "/graphql");
    const data = await askGraphql("SkyWalking", { url, query, variables, timeoutMs: TIMEOUT_MS }, context);
    if (Object.values(data).every((field) => field === null)) throw new OwnError("SkyWalking gave no data");
    return { kind: "value", value: data };
  },
};
