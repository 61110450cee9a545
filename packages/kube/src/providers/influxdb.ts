// https://docs.influxdata.com/influxdb/v2/reference/syntax/annotated-csv/

import { influxdbConfig, messageOf } from "@rollstate/core/internal";
import * as z from "zod";
import { parseUrl } from "../calls/http.ts";
import { OwnError, quoting } from "../calls/own-error.ts";
import { endpoint, JSON_BODY } from "./fields.ts";
import { readProfile, type Sharing } from "./profile.ts";
import type { MetricProvider } from "./provider.ts";
import { bodyOf, numberText, parsed } from "./reply.ts";

const TIMEOUT_MS = 20_000;
const DIALECT = { annotations: ["datatype", "group", "default"], delimiter: ",", header: true };

const time = z.iso.datetime({ offset: true }).transform((text) => new Date(text));
const TYPES = new Map<string | undefined, z.ZodType>([
  ["double", numberText],
  ["long", numberText],
  ["unsignedLong", numberText],
  ["boolean", z.stringbool()],
  ["string", z.string()],
  ["dateTime:RFC3339", time],
  ["dateTime:RFC3339Nano", time],
]);

type Row = readonly string[];

/** The rows that describe a table: its annotations, by their first cell, and then its columns' names. */
interface Head {
  readonly annotations: Map<string, Row>;
  names?: Row;
}

const malformed = (what: string): OwnError => new OwnError(`the answer is not one of InfluxDB: ${what}`);

function valueIn(row: Row, names: Row, annotations: Head["annotations"]): unknown {
  // A query that fails after its first rows has had its 200, and ends in a table of one error.
  if (names[1] === "error" && names[2] === "reference") throw quoting("InfluxDB failed the query", row[1] ?? "");
  if (row.length !== names.length) throw malformed("a row is not as wide as its table");
  const column = names.indexOf("_value");
  if (column < 0) throw new OwnError("a table of the result has no column _value");
  const type = TYPES.get(annotations.get("#datatype")?.[column]);
  if (!type) throw new OwnError("_value is not a number, a boolean, a string or a time");
  const text = row[column] || annotations.get("#default")?.[column];
  return text ? parsed(type, text) : null;
}

function valuesIn(rows: readonly Row[]): unknown[] {
  const values: unknown[] = [];
  let head: Head | undefined;
  for (const row of rows) {
    const [mark = ""] = row;
    if (mark.startsWith("#")) {
      if (!head || head.names) head = { annotations: new Map() };
      head.annotations.set(mark, row);
    } else if (!head) throw malformed("a table has no annotations");
    else if (head.names) values.push(valueIn(row, head.names, head.annotations));
    else head.names = row;
  }
  return values;
}

async function rowsOf(csv: string): Promise<Row[]> {
  const { parse } = await import("csv-parse/sync");
  try {
    return parse(csv, { record_delimiter: ["\r\n", "\n"], relax_column_count: true, skip_empty_lines: true });
  } catch (error) {
    throw quoting("the answer is not CSV", messageOf(error));
  }
}

export function influxdbProvider(sharing: Sharing): MetricProvider {
  return {
    name: "influxdb",
    async measure(input, context) {
      const { profile, query = "" } = parsed(influxdbConfig, input);
      const { address, authToken, org } = await readProfile(
        { provider: "influxdb", profile, keys: ["address", "authToken", "org"] },
        sharing,
        context,
      );
      const url = endpoint(parseUrl(address), "/api/v2/query");
      url.searchParams.set("org", org);
      const reply = await context.request({
        url,
        method: "POST",
        headers: { ...JSON_BODY, authorization: `Token ${authToken}` },
        body: JSON.stringify({ query, type: "flux", dialect: DIALECT }),
        timeoutMs: TIMEOUT_MS,
      });
      const values = valuesIn(await rowsOf(bodyOf("InfluxDB", reply)));
      if (values.every((value) => value === null)) throw new OwnError("the query gave no values");
      return { kind: "value", value: values };
    },
  };
}
