import { createHash, createHmac } from "node:crypto";
import { describe, expect, test, vi } from "vitest";
import { prometheusProvider } from "../../src/providers/prometheus.ts";
import { AWS_KEYS, diverted, error, measure, serve, useAws } from "./support.ts";

describe("CloudWatch", () => {
  const metric = { namespace: "shop", metricName: "Errors", dimensions: [{ name: "path", value: '/a&"b"' }] };
  const metricDataQueries = [
    { id: "rate", expression: "errors / 60", label: "Rate", period: "60" },
    { id: "errors", returnData: false, metricStat: { metric, period: 300, stat: "Sum", unit: "" } },
  ];
  const series = (Id, Values, StatusCode = "Complete") => ({ Id, Label: Id, StatusCode, Values, Timestamps: Values });
  const page = (MetricDataResults, more) => ({ body: { MetricDataResults, ...more } });

  async function ask(replies, successCondition = "result[0].Id in ['a', 'b']") {
    const { url, host, requests } = await serve(() => replies[requests.length - 1] ?? replies[0]);
    useAws(url);
    const options = { allowedHosts: [host], metric: { successCondition } };
    return { reading: await measure({ cloudWatch: { interval: "10m", metricDataQueries } }, options), requests };
  }

  test("the queries go field by field, signed as the controller", async () => {
    const [{ headers, body }] = (await ask([page([])])).requests;
    expect(headers.authorization).toMatch(/Credential=AKIDTEST\/\d+\/eu-west-1\/monitoring\//);
    const { StartTime, EndTime, MetricDataQueries } = JSON.parse(body);
    expect(EndTime - StartTime).toBeCloseTo(600);
    const Metric = { Namespace: "shop", MetricName: "Errors", Dimensions: [{ Name: "path", Value: '/a&"b"' }] };
    expect(MetricDataQueries).toEqual([
      { Id: "rate", Expression: "errors / 60", Label: "Rate", Period: 60 },
      { Id: "errors", ReturnData: false, MetricStat: { Metric, Period: 300, Stat: "Sum" } },
    ]);
  });

  test("a series is joined over its pages, in Argo's shape", async () => {
    const first = page([series("a", [3], "PartialData"), series("b", [])], { NextToken: "more" });
    const { reading, requests } = await ask([first, page([series("a", [2])])]);
    expect(JSON.parse(requests[1].body).NextToken).toBe("more");
    expect(reading.value).toEqual([
      { ...series("a", [3, 2]), Timestamps: [new Date(3000), new Date(2000)], Messages: [] },
      { ...series("b", []), Messages: [] },
    ]);
  });

  test("AWS's client keeps to the allowed hosts, and to the size of a reply", async () => {
    const { url, requests } = await serve(() => page([series("a".repeat(2 ** 22), [1])]));
    useAws(url);
    const cloudWatch = { metricDataQueries };
    expect([await measure({ cloudWatch }, { allowedHosts: [] }), requests]).toEqual([error("an allowed host"), []]);
    expect(await measure({ cloudWatch })).toEqual(error("larger than 4 MiB"));
  });

  test("status shows the values alone, and the codes of a series' messages", async () => {
    const noted = { ...series("a", [3, 2]), Messages: [{ Code: "ArithmeticError", Value: "by zero" }] };
    const { reading } = await ask([page([noted, series("b", [])])], "len(result) == 2");
    expect(reading).toMatchObject({ shown: "[[3,2],[]]", metadata: { messages: "ArithmeticError" } });
  });

  test.each([
    ["all(result[0].Values, # < 5) && result[0].Timestamps[0].Unix() == 3", { verdict: "Successful" }],
    ["all(result[1].Values, # < 5)", error("the query found no data")],
    ["len(result[1].Values) == 0 || all(result[1].Values, # < 5)", { verdict: "Successful" }],
  ])("beside a series without data, %s gives %j", async (condition, expected) => {
    expect((await ask([page([series("a", [3]), series("b", [])])], condition)).reading).toMatchObject(expected);
  });

  test.each([
    [page([]), "no series"],
    [page([series("a", [1]), series("b", [1], "PartialData")]), "series 1 of the result is PartialData"],
    [page([series("a", [], "Forbidden")]), "is Forbidden"],
    [page([series("a", [1])], { Messages: [{ Code: "MaxMetricsExceeded" }] }), "left some of the data out"],
    [page([series("a", [1])], { NextToken: "again" }), "more than 5 pages"],
    [
      { status: 403, body: { __type: "com.amazon#AccessDeniedException", message: "AKIDTEST" } },
      "403, AccessDeniedException (the rest is withheld",
    ],
  ])("%j is an error", async (reply, message) => {
    expect((await ask([reply])).reading).toEqual(error(message));
  });
});

/** Signature Version 4, worked out again from what the server received. */
function signatureOf({ method, path, query, headers, body }, secret) {
  const [, scope, names] = /Credential=\w+\/(\S+), SignedHeaders=(\S+),/.exec(headers.authorization);
  const hash = (text) => createHash("sha256").update(text).digest("hex");
  const encode = (text) =>
    encodeURIComponent(text).replace(/[!'()*]/g, (c) => `%${c.charCodeAt(0).toString(16).toUpperCase()}`);
  const search = Object.keys(query)
    .sort()
    .map((name) => `${name}=${encode(query[name])}`);
  const signed = names.split(";").map((name) => `${name}:${headers[name]}\n`);
  const canonical = [method, path, search.join("&"), signed.join(""), names, hash(body)].join("\n");
  const text = ["AWS4-HMAC-SHA256", headers["x-amz-date"], scope, hash(canonical)].join("\n");
  const sign = (key, part) => createHmac("sha256", key).update(part).digest();
  return [...scope.split("/"), text].reduce(sign, `AWS4${secret}`).toString("hex");
}

describe("Prometheus with sigv4", () => {
  const ONE = { body: { status: "success", data: { resultType: "scalar", result: [1, "1"] } } };
  const REGION = { region: "us-east-2" };
  const ROLE = `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>ASIAROLE</AccessKeyId>
    <SecretAccessKey>role-secret</SecretAccessKey><SessionToken>session</SessionToken>
    <Expiration>2099-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>`;

  async function ask(sigv4, { answer = () => ONE, ...more } = {}) {
    const { url, requests } = await serve(answer);
    const prometheus = { address: `${url}/workspaces/ws-1`, query: 'sum(up{a="b c+é"})', authentication: { sigv4 } };
    return { reading: await measure({ prometheus }, { environment: useAws(url), ...more }), requests };
  }

  test("the POST, and the GET that follows its refusal, are signed", async () => {
    const { reading, requests } = await ask(REGION, {
      answer: ({ method }) => (method === "GET" ? ONE : { status: 405, body: "" }),
    });
    expect([reading.value, requests.length]).toEqual([1, 2]);
    for (const request of requests) {
      expect(request.headers.authorization).toContain("/us-east-2/aps/");
      expect(request.headers.authorization).toContain(`Signature=${signatureOf(request, AWS_KEYS.secretAccessKey)}`);
    }
  });

  test("a role is assumed first", async () => {
    const answer = ({ form }) => (form.Action === "AssumeRole" ? { body: ROLE } : ONE);
    const [sts, query] = (await ask({ roleArn: "arn:aws:iam::1:role/reader" }, { answer })).requests;
    expect(sts.form.RoleArn).toBe("arn:aws:iam::1:role/reader");
    expect(query.headers["x-amz-security-token"]).toBe("session");
    expect(query.headers.authorization).toContain(`Signature=${signatureOf(query, "role-secret")}`);
  });

  test("a role that is refused is an error, and nothing is asked without it", async () => {
    const body = "<ErrorResponse><Error><Code>AccessDenied</Code><Message>who</Message></Error></ErrorResponse>";
    const { reading, requests } = await ask({ roleArn: "arn" }, { answer: () => ({ status: 403, body }) });
    expect([reading.message, requests.length]).toEqual([
      "the controller got no AWS credentials for the role: AccessDenied",
      1,
    ]);
  });

  test("a profile that does not exist is not replaced by the pod's own role", async () => {
    const { url, requests } = await serve(() => ({ body: ROLE.replaceAll("AssumeRole", "AssumeRoleWithWebIdentity") }));
    const environment = useAws(url);
    vi.stubEnv("AWS_WEB_IDENTITY_TOKEN_FILE", import.meta.filename);
    vi.stubEnv("AWS_ROLE_ARN", "arn:aws:iam::1:role/pod");
    const prometheus = { address: url, authentication: { sigv4: { profile: "absent" } } };
    expect([await measure({ prometheus }, { environment }), requests]).toEqual([error("for the profile"), []]);
  });

  test.each([
    [{ profile: "absent" }, { ownNamespaceOnly: true }, "only its default AWS identity"],
    [{ region: "tenant.invalid/" }, {}, "not a region"],
    [{ roleArn: "arn" }, { ownNamespaceOnly: true }, "only its default AWS identity"],
  ])("%j with %j is refused before any request", async (sigv4, options, message) => {
    expect(await ask(sigv4, options)).toEqual({ reading: error(message), requests: [] });
  });

  test.each(
    [
      ["https://aps-workspaces.us-east-2.amazonaws.com/workspaces/ws-1", "signed"],
      ["https://vpce-0a-b1.aps-workspaces.us-gov-west-1.vpce.amazonaws.com", "signed"],
      ["http://proxy.invalid/aps-workspaces", "unsigned"],
      ["https://aps-workspaces.us-east-2.amazonaws.com@tenant.invalid", "unsigned"],
      ["http://aps-workspaces.us-east-2.amazonaws.com", "refused"],
      ["https://aps-workspaces.us-east-2.amazonaws.com.tenant.invalid", "refused"],
      ["https://aps-workspaces.s3-us-west-2.amazonaws.com", "refused"],
      ["https://aps-workspaces.us-east-2.amazonaws.com", "refused", { insecure: true }],
    ].map(([address, outcome, more]) => [address, outcome, more]),
  )("a request for %s is %s", async (address, outcome, more) => {
    const server = await serve(() => ONE);
    useAws(server.url);
    const { options } = diverted({ ...prometheusProvider({ environment: {} }), name: "prometheus+sigv4" }, server);
    await measure({ prometheus: { address, authentication: { sigv4: REGION }, ...more } }, options);
    const [request] = server.requests;
    expect(request ? (request.headers.authorization ? "signed" : "unsigned") : "refused").toBe(outcome);
  });
});
