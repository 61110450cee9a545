// https://graphite.readthedocs.io/en/latest/render_api.html

import { graphiteConfig } from "@rollstate/core/internal";
import * as z from "zod";
import { parseUrl } from "../calls/http.ts";
import { OwnError } from "../calls/own-error.ts";
import { endpoint } from "./fields.ts";
import type { MetricProvider } from "./provider.ts";
import { leftOut, listOf, numberText, parsed, readReply } from "./reply.ts";

const TIMEOUT_MS = 10_000;

// Graphite writes an infinity as 1e9999, which zod's own number refuses.
const value = z.union([z.custom<number>((given) => typeof given === "number"), numberText, z.null()]);
const answer = listOf(z.object({ datapoints: listOf(z.tuple([value, z.unknown()])) }));

export const graphiteProvider: MetricProvider = {
  name: "graphite",
  async measure(input, context) {
    const { address = "", query = "" } = parsed(graphiteConfig, input);
    const url = endpoint(parseUrl(address), "/render");
    // The query is a URL's, which people lay out over several lines.
    const fields = new URLSearchParams(query.replace(/\s+/g, ""));
    fields.set("format", "json");
    url.search = fields.toString();
    const [first, ...others] = readReply("Graphite", answer, await context.request({ url, timeoutMs: TIMEOUT_MS }));
    if (!first?.datapoints.length) throw new OwnError("the query gave no points");
    const values = first.datapoints.map(([found]) => found).filter((found) => found !== null);
    return { kind: "value", value: values, ...leftOut("seriesIgnored", others.length) };
  },
};
