// https://docs.aws.amazon.com/AmazonCloudWatch/latest/APIReference/API_GetMetricData.html

import type { GetMetricDataInput, MetricDataQuery, MetricDataResult, StandardUnit } from "@aws-sdk/client-cloudwatch";
import { type CloudWatchConfig, cloudWatchConfig } from "@rollstate/core/internal";
import { awsClientConfig, awsError } from "../calls/aws.ts";
import { OwnError, quoting } from "../calls/own-error.ts";
import { positiveDuration } from "./fields.ts";
import type { MeasurementContext, MetricProvider } from "./provider.ts";
import { parsed } from "./reply.ts";

const PAGES_MAX = 5;

type Series = Required<MetricDataResult>;

function secondsOf(period: number | string | undefined): number | undefined {
  if (period === undefined) return undefined;
  if (!/^\d+$/.test(`${period}`)) throw new OwnError("period must be a number of seconds");
  return Number(period);
}

function queryOf(query: CloudWatchConfig["metricDataQueries"][number]): MetricDataQuery {
  const { id, expression, label, period, returnData, metricStat } = query;
  const { namespace, metricName, dimensions } = metricStat?.metric ?? {};
  return {
    Id: id,
    Expression: expression,
    Label: label,
    Period: secondsOf(period),
    ReturnData: returnData,
    MetricStat: metricStat && {
      Metric: {
        Namespace: namespace,
        MetricName: metricName,
        Dimensions: dimensions?.map(({ name, value }) => ({ Name: name, Value: value })),
      },
      Period: secondsOf(metricStat.period),
      Stat: metricStat.stat,
      Unit: (metricStat.unit || undefined) as StandardUnit | undefined,
    },
  };
}

/** A series goes on in a later page under the same id and label. */
function joined(earlier: readonly Series[], page: readonly MetricDataResult[]): Series[] {
  const keyOf = ({ Id, Label }: MetricDataResult): string => `${Id} ${Label}`;
  const unfinished = new Map(earlier.filter((one) => one.StatusCode !== "Complete").map((one) => [keyOf(one), one]));
  const all = [...earlier];
  for (const { Id = "", Label = "", StatusCode, Timestamps = [], Values = [], Messages = [] } of page) {
    const key = keyOf({ Id, Label });
    const begun = unfinished.get(key);
    unfinished.delete(key);
    const series = {
      Id,
      Label,
      StatusCode,
      Timestamps: [...(begun?.Timestamps ?? []), ...Timestamps],
      Values: [...(begun?.Values ?? []), ...Values],
      Messages: [...(begun?.Messages ?? []), ...Messages],
    } as Series;
    if (begun) Object.assign(begun, series);
    else all.push(series);
  }
  return all;
}

async function allSeries(input: GetMetricDataInput, context: MeasurementContext): Promise<Series[]> {
  const { CloudWatchClient, GetMetricDataCommand } = await import("@aws-sdk/client-cloudwatch");
  const client = new CloudWatchClient(awsClientConfig(context));
  let all: Series[] = [];
  let token: string | undefined;
  for (let pages = 0; pages < PAGES_MAX; pages++) {
    const page = await client.send(new GetMetricDataCommand({ ...input, NextToken: token })).catch((error: unknown) => {
      throw awsError("CloudWatch", error);
    });
    const [message] = page.Messages ?? [];
    if (message) throw quoting("CloudWatch left some of the data out", `${message.Code}: ${message.Value}`);
    if (!page.MetricDataResults) throw new OwnError("the answer is not one of CloudWatch");
    all = joined(all, page.MetricDataResults);
    token = page.NextToken;
    if (!token) return all;
  }
  throw new OwnError(`the result has more than ${PAGES_MAX} pages`);
}

export const cloudWatchProvider: MetricProvider = {
  name: "cloudWatch",
  async measure(input, context) {
    const { interval, metricDataQueries } = parsed(cloudWatchConfig, input);
    const StartTime = new Date(context.nowMs - positiveDuration("interval", interval || "5m"));
    const MetricDataQueries = metricDataQueries.map(queryOf);
    const all = await allSeries({ StartTime, EndTime: new Date(context.nowMs), MetricDataQueries }, context);
    if (all.length === 0) throw new OwnError("the queries gave no series");
    const partial = all.find(({ StatusCode }) => StatusCode !== "Complete");
    if (partial) {
      const status = ["PartialData", "Forbidden", "InternalError"].find((code) => code === partial.StatusCode);
      throw new OwnError(`series ${all.indexOf(partial)} of the result is ${status ?? "not Complete"}`);
    }
    for (const word of [...Object.keys(all[0] ?? {}), "Complete"]) context.disclose?.(word);
    const codes = new Set(all.flatMap(({ Messages }) => Messages.map(({ Code }) => Code)));
    return { kind: "value", value: all, ...(codes.size > 0 && { metadata: { messages: [...codes].join(",") } }) };
  },
};
