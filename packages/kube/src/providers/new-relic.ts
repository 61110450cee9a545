// https://docs.newrelic.com/docs/apis/nerdgraph/examples/nerdgraph-nrql-tutorial/

import { newRelicConfig } from "@rollstate/core/internal";
import * as z from "zod";
import { OwnError } from "../calls/own-error.ts";
import { askGraphql } from "./graphql.ts";
import { readProfile, type Sharing } from "./profile.ts";
import type { MetricProvider } from "./provider.ts";
import { listOf, parsed } from "./reply.ts";

const QUERY_SECONDS = 5;
const REQUEST_SECONDS_MIN = 30;
const ADDRESSES = new Map([
  ["us", "https://api.newrelic.com/graphql"],
  ["eu", "https://api.eu.newrelic.com/graphql"],
]);

const NRQL = `query ($accountId: Int!, $query: Nrql!, $timeout: Seconds!) {
  actor { account(id: $accountId) { nrql(query: $query, timeout: $timeout) { results } } }
}`;

const nrql = z.object({ results: listOf(z.record(z.string(), z.unknown())) });
const answer = z.object({ actor: z.object({ account: z.object({ nrql }) }) });

export function newRelicProvider(sharing: Sharing): MetricProvider {
  return {
    name: "newRelic",
    async measure(input, context) {
      const { profile, query, timeout = QUERY_SECONDS } = parsed(newRelicConfig, input);
      if (timeout < 0) throw new OwnError("timeout must not be negative");
      const secret = await readProfile(
        { provider: "newRelic", profile, keys: ["personal-api-key", "account-id"] },
        sharing,
        context,
      );
      if (!/^\d+$/.test(secret["account-id"])) throw new OwnError("the Secret's account-id is not a whole number");
      const url =
        secret["base-url-nerdgraph"] ||
        sharing.environment.NEW_RELIC_NERDGRAPH_BASE_URL ||
        ADDRESSES.get(secret.region?.toLowerCase() || "us");
      if (!url) throw new OwnError("the Secret's region is neither us nor eu: give it a base-url-nerdgraph");
      const question = {
        url,
        headers: { "api-key": secret["personal-api-key"] },
        timeoutMs: Math.max(REQUEST_SECONDS_MIN, timeout + QUERY_SECONDS) * 1000,
        query: NRQL,
        variables: { accountId: Number(secret["account-id"]), query, timeout },
      };
      const rows = parsed(answer, await askGraphql("New Relic", question, context)).actor.account.nrql.results;
      if (rows.every((row) => Object.keys(row).length === 0)) throw new OwnError("the query gave no results");
      return { kind: "value", value: rows.length === 1 ? rows[0] : rows };
    },
  };
}
