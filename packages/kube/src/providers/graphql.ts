import * as z from "zod";
import type { HttpRequest } from "../calls/http.ts";
import { OwnError, quoting } from "../calls/own-error.ts";
import { JSON_BODY } from "./fields.ts";
import type { MeasurementContext } from "./provider.ts";
import { listOf, readReply } from "./reply.ts";

const answer = z.object({
  data: z.record(z.string(), z.unknown()).nullish(),
  errors: listOf(z.object({ message: z.string().optional() })).optional(),
});

type Question = Pick<HttpRequest, "url" | "headers" | "timeoutMs"> & { query: string; variables: object };

/** The reply's `data`. GraphQL gives errors with a 200, and beside a part of the data, which is no measurement. */
export async function askGraphql(source: string, question: Question, context: MeasurementContext): Promise<object> {
  const { query, variables, headers, ...rest } = question;
  const body = JSON.stringify({ query, variables });
  const reply = await context.request({ ...rest, method: "POST", headers: { ...JSON_BODY, ...headers }, body });
  const { data, errors: [error] = [] } = readReply(source, answer, reply);
  if (error) throw quoting(`${source} refused the query`, error.message ?? "");
  if (!data) throw new OwnError(`${source} gave no data`);
  return data;
}
