import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { join } from "node:path";
import { CloudWatch } from "@aws-sdk/client-cloudwatch";
import { ElasticLoadBalancingV2 } from "@aws-sdk/client-elastic-load-balancing-v2";
import { ALB_TARGETS, ALB_WEIGHTS, judgeReading } from "@rollstate/core/internal";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { createCaller } from "../../src/calls/caller.ts";
import { targetGroupHandlers } from "../../src/calls/target-groups.ts";
import { error, measure, useAws } from "../../test/providers/support.ts";
import { freePort, launch, output, patiently } from "../harness/processes.ts";
import { PYTHON } from "./servers.ts";

const { INFLUXD } = process.env;
const folder = mkdtempSync(join(tmpdir(), "rollstate-providers-"));
const servers = [];
const python = (name) => join(PYTHON, "bin", name);
const nowSeconds = Math.floor(Date.now() / 1000);

beforeAll(async () => {
  if (Object.keys(networkInterfaces()).length > 0) throw new Error("start these tests with `npm run test:providers`");
  await output("ip", ["link", "set", "lo", "up"]);
});

afterAll(async () => {
  await Promise.all(servers.map((server) => server.stop("SIGTERM")));
  rmSync(folder, { recursive: true });
});

/** Gives the server's address, once it answers there. */
async function start(program, settingsFor) {
  const port = await freePort();
  const [args, environment] = settingsFor(port);
  const server = launch(program, args, join(folder, `${port}.log`), environment);
  servers.push(server);
  const address = `http://127.0.0.1:${port}`;
  await patiently(() => fetch(address)).catch(() => Promise.reject(new Error(server.log())));
  return address;
}

/** As a run's status would have it. */
async function judged(provider, successCondition, options = {}) {
  const reading = await measure(provider, { metric: { successCondition }, ...options });
  return judgeReading(reading, { provider: Object.keys(provider)[0], successCondition }, Date.now());
}

describe("Graphite", () => {
  let address: string;
  beforeAll(async () => {
    const series = join(folder, "graphite/whisper/shop");
    mkdirSync(series, { recursive: true });
    mkdirSync(join(folder, "graphite/log/webapp"), { recursive: true });
    for (const [name, values] of Object.entries({ a: [0.5, 0.25], b: [2, 4], idle: [] })) {
      const file = join(series, `${name}.wsp`);
      await output(python("whisper-create.py"), [file, "10s:1h"]);
      const points = values.map((value, index) => `${nowSeconds - 120 + 60 * index}:${value}`);
      if (points.length > 0) await output(python("whisper-update.py"), [file, ...points]);
    }
    address = await start(python("gunicorn"), (port) => [
      ["--bind", `127.0.0.1:${port}`, "graphite.wsgi"],
      { GRAPHITE_STORAGE_DIR: join(folder, "graphite"), HOME: folder },
    ]);
  });
  const ask = (target, condition = "max(result) < 1") =>
    judged({ graphite: { address, query: `target=${target}&\nfrom=-20min\n` } }, condition);

  test.each([
    ["shop.a", { verdict: "Successful", shown: "[0.5,0.25]" }],
    ["sumSeries(\n  shop.a,\n  shop.b\n)", { verdict: "Failed", shown: "[2.5,4.25]" }],
    ["shop.idle", error("the query found no data")],
    ["shop.absent", error("no points")],
    ["nonsense(shop.a)", error("Graphite answered")],
  ])("%j gives %j", async (target, expected) => {
    expect(await ask(target)).toMatchObject(expected);
  });

  test("of several series, the first is judged and the others are counted", async () => {
    const reading = await measure({ graphite: { address, query: "target=shop.*&from=-20min" } });
    expect(reading).toEqual({ kind: "value", value: [0.5, 0.25], metadata: { seriesIgnored: "2" } });
  });
});

// No package of conda-forge, Debian or PyPI has an InfluxDB that speaks Flux.
describe.skipIf(!INFLUXD)("InfluxDB 1.8, if INFLUXD names its program", () => {
  const TOKEN = "reader:Zq7hunter2";
  let address: string;
  beforeAll(async () => {
    const [config, rpcPort] = [join(folder, "influxdb.conf"), await freePort()];
    address = await start(INFLUXD, (port) => {
      const lines = [
        `reporting-disabled = true\nbind-address = "127.0.0.1:${rpcPort}"`,
        `[meta]\ndir = "${folder}/meta"\n[data]\ndir = "${folder}/data"\nwal-dir = "${folder}/wal"`,
        `[http]\nbind-address = "127.0.0.1:${port}"\nflux-enabled = true\nauth-enabled = true`,
      ];
      writeFileSync(config, lines.join("\n"));
      return [["-config", config]];
    });
    const post = (path, body) =>
      fetch(address + path, { method: "POST", body, headers: { authorization: `Token ${TOKEN}` } });
    const [user, password] = TOKEN.split(":");
    for (const q of [`CREATE USER ${user} WITH PASSWORD '${password}' WITH ALL PRIVILEGES`, "CREATE DATABASE shop"])
      await post("/query", new URLSearchParams({ q }));
    const points = ['web,path=/a\\,b rate=0.5,hits=3i,up=true,note="a,\\"b\\""', "web,path=/c rate=2"];
    expect((await post("/write?db=shop", points.join("\n"))).status).toBe(204);
  });
  const field = (name) => `from(bucket: "shop") |> range(start: -1h) |> filter(fn: (r) => r._field == "${name}")`;
  const ask = (query, condition, authToken = TOKEN) =>
    judged({ influxdb: { query } }, condition, { secrets: { "system/influxdb": { address, authToken, org: "acme" } } });

  test.each([
    [field("rate"), "max(result) < 1", { verdict: "Failed", shown: "[0.5,2]" }],
    [field("hits"), "result[0] == 3", { verdict: "Successful" }],
    [field("up"), "result[0]", { verdict: "Successful" }],
    [field("note"), `result[0] == 'a,"b"'`, { verdict: "Successful" }],
    [
      `${field("up")} |> yield(name: "a")\n${field("hits")} |> yield(name: "b")`,
      "true in result && 3 in result",
      { verdict: "Successful" },
    ],
    [field("absent"), "all(result, # < 1)", error("no values")],
    [`${field("rate")} |> drop(columns: ["_value"])`, "true", error("no column _value")],
    [`${field("note")} |> mean()`, "true", error("InfluxDB")],
    ["from(", "true", error("InfluxDB answered")],
  ])("%s, judged by %s, gives %j", async (query, condition, expected) => {
    expect(await ask(query, condition)).toMatchObject(expected);
  });

  test("a wrong token is an error", async () => {
    expect(await ask(field("rate"), "true", "reader:wrong")).toEqual(error("InfluxDB answered 401"));
  });
});

describe("moto, a mock of AWS", () => {
  let address: string;
  beforeAll(async () => {
    address = await start(python("moto_server"), (port) => [["--host", "127.0.0.1", "--port", `${port}`]]);
  });
  beforeEach(() => void useAws(address));

  test("CloudWatch gives each query's series, and a series without data passes nothing", async () => {
    const points = [1, 2].map((Value) => ({
      MetricName: "Errors",
      Value,
      Timestamp: new Date(Date.now() - (3.5 - Value) * 60_000),
    }));
    await new CloudWatch({}).putMetricData({ Namespace: "shop", MetricData: points });
    const metricDataQueries = ["Errors", "Absent"].map((metricName) => ({
      id: metricName.toLowerCase(),
      metricStat: { metric: { namespace: "shop", metricName }, period: 60, stat: "Sum" },
    }));
    const ask = (condition) => judged({ cloudWatch: { metricDataQueries } }, condition);
    expect(await ask("result[0].Id == 'errors' && max(result[0].Values) < 5")).toMatchObject({
      verdict: "Successful",
      shown: "[[2,1],[]]",
    });
    expect(await ask("all(result[1].Values, # < 5)")).toMatchObject(error("the query found no data"));
  });

  test("a load balancer gives its weights, and a target group its targets", async () => {
    const ec2 = async (fields) => {
      const headers = { authorization: "AWS4-HMAC-SHA256 Credential=test/20300101/eu-west-1/ec2/aws4_request" };
      const body = new URLSearchParams({ Version: "2016-11-15", ...fields });
      return (await fetch(address, { method: "POST", headers, body })).text();
    };
    const subnets = await ec2({ Action: "DescribeSubnets" });
    const [Subnets, [VpcId]] = [subnets.match(/(?<=<subnetId>)[^<]+/g), subnets.match(/(?<=<vpcId>)[^<]+/)];
    const elb = new ElasticLoadBalancingV2({});
    const [{ LoadBalancerArn, DNSName }] = (await elb.createLoadBalancer({ Name: "web", Subnets })).LoadBalancers;
    const TargetGroups = [];
    for (const [Name, Weight] of Object.entries({ stable: 75, canary: 25 })) {
      const group = { Name, VpcId, Protocol: "HTTP", Port: 80, TargetType: "ip", Tags: [{ Key: "id", Value: Name }] };
      const [{ TargetGroupArn }] = (await elb.createTargetGroup(group)).TargetGroups;
      TargetGroups.push({ TargetGroupArn, Weight });
    }
    const DefaultActions = [{ Type: "forward", ForwardConfig: { TargetGroups } }];
    await elb.createListener({ LoadBalancerArn, Protocol: "HTTP", Port: 80, DefaultActions });
    const [stable, canary] = TargetGroups.map(({ TargetGroupArn }) => TargetGroupArn);
    await elb.registerTargets({ TargetGroupArn: stable, Targets: [{ Id: "10.1.0.2", Port: 8080 }] });

    const spec = { targetGroupARN: stable, targetType: "ip", serviceRef: { name: "stable", port: 80 } };
    const client = { send: async () => ({ status: 200, body: { metadata: {}, items: [{ metadata: {}, spec }] } }) };
    const { call } = createCaller({ handlers: targetGroupHandlers(client), readSecret: async () => undefined });
    const ask = (handler, input) =>
      call({ handler, input, secrets: {}, target: { namespace: "shop" } }, new AbortController().signal);
    expect(await ask(ALB_WEIGHTS, { hostnames: [DNSName], tagKey: "id" })).toMatchObject({
      value: [
        {
          arn: LoadBalancerArn,
          groups: expect.arrayContaining([
            { name: "stable", arn: stable, tag: "stable" },
            { name: "canary", arn: canary, tag: "canary" },
          ]),
          forwards: [TargetGroups.map(({ TargetGroupArn: arn, Weight: weight }) => ({ arn, weight }))],
        },
      ],
    });
    const targets = await ask(ALB_TARGETS, { service: "stable", bindingApiVersion: "elbv2.k8s.aws/v1beta1" });
    expect(targets).toMatchObject({ value: { bindings: [{ targets: ["10.1.0.2:8080 healthy"] }] } });
  });
});
