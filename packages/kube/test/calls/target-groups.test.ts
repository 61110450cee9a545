import { ALB_TARGETS, ALB_WEIGHTS } from "@rollstate/core/internal";
import { expect, test } from "vitest";
import { createCaller } from "../../src/calls/caller.ts";
import { targetGroupHandlers } from "../../src/calls/target-groups.ts";
import { elbReply, error, serve, useAws, xml } from "../providers/support.ts";

const arn = (index) => `arn:aws:elasticloadbalancing:eu-west-1:1:targetgroup/g${index}/1`;
const GROUPS = Array.from({ length: 21 }, (_, index) => ({ TargetGroupName: `g${index}`, TargetGroupArn: arn(index) }));
const forward = (Weight) => ({
  Actions: [{ Type: "forward", ForwardConfig: { TargetGroups: [{ TargetGroupArn: arn(20), Weight }] } }],
});

/** Elastic Load Balancing, with the balancer that is asked for, and its last rule, each on a second page. */
const RESULTS = {
  DescribeLoadBalancers: ({ Marker }) =>
    Marker
      ? { LoadBalancers: [{ DNSName: "Web.elb.invalid", LoadBalancerName: "web", LoadBalancerArn: "arn:web" }] }
      : { LoadBalancers: [{ DNSName: "other.elb.invalid", LoadBalancerArn: "arn:other" }], NextMarker: "2" },
  DescribeTargetGroups: () => ({ TargetGroups: GROUPS }),
  DescribeTags: (form) => ({
    TagDescriptions: Object.values(form)
      .filter((value) => value.startsWith("arn:"))
      .map((ResourceArn) => ({
        ResourceArn,
        Tags: [
          { Key: "a", Value: "b" },
          { Key: "id", Value: `of ${ResourceArn}` },
        ],
      })),
  }),
  DescribeListeners: () => ({ Listeners: [{ ListenerArn: "arn:listener" }] }),
  DescribeRules: ({ Marker }) =>
    Marker ? { Rules: [forward(0)] } : { Rules: [forward(25), { Actions: [{ Type: "redirect" }] }], NextMarker: "2" },
  DescribeTargetHealth: () => ({
    TargetHealthDescriptions: [{ Target: { Id: "10.0.0.1", Port: 8080 }, TargetHealth: { State: "initial" } }],
  }),
};

function asAws({ form }) {
  return elbReply(form.Action, RESULTS[form.Action](form));
}

async function ask(handler, input, { aws = asAws, objects = {} } = {}) {
  const { url, requests } = await serve(aws);
  useAws(url);
  const client = {
    async send({ path }) {
      const body = objects[path.split("?")[0]];
      return body ? { status: 200, body } : { status: 404, body: { message: "not found" } };
    },
  };
  const { call } = createCaller({ handlers: targetGroupHandlers(client), readSecret: async () => undefined });
  const action = { id: "1", handler, input, secrets: {}, target: { namespace: "shop" } };
  const { id: _, ...result } = await call(action, new AbortController().signal);
  return { result, requests };
}

const WEIGHTS = { hostnames: ["web.elb.invalid"], tagKey: "id" };

test("the weights of a load balancer are read from every page, with signed requests", async () => {
  const { result, requests } = await ask(ALB_WEIGHTS, WEIGHTS);
  expect(result.value).toEqual([
    {
      hostname: "web.elb.invalid",
      name: "web",
      arn: "arn:web",
      groups: GROUPS.map((_, index) => ({ name: `g${index}`, arn: arn(index), tag: `of ${arn(index)}` })),
      forwards: [[{ arn: arn(20), weight: 25 }], [{ arn: arn(20), weight: 0 }]],
    },
  ]);
  expect(requests.filter(({ form }) => form.Action === "DescribeTags")).toHaveLength(2);
  expect(requests[0].headers.authorization).toContain("/eu-west-1/elasticloadbalancing/aws4_request");
});

test("a refusal is an error that has AWS's code, and nothing else that it says", async () => {
  const aws = ({ headers }) => ({
    status: 403,
    body: xml({ ErrorResponse: { Error: { Code: "AccessDenied", Message: headers.authorization } } }),
  });
  const { result } = await ask(ALB_WEIGHTS, WEIGHTS, { aws });
  expect(result).toEqual(error("Elastic Load Balancing answered 403, AccessDenied"));
  expect(result.message).not.toContain("Signature");
});

const TARGETS = { service: "active", bindingApiVersion: "elbv2.k8s.aws/v1beta1" };
const BINDINGS = "/apis/elbv2.k8s.aws/v1beta1/namespaces/shop/targetgroupbindings";
const bound = (...names) => ({
  metadata: {},
  items: names.map((name) => ({
    metadata: { name },
    spec: { targetGroupARN: arn(1), targetType: "ip", serviceRef: { name, port: 80 } },
  })),
});

test("a Service's ready endpoints come with the targets of its bindings", async () => {
  const subset = {
    ports: [{ port: 8080 }],
    addresses: [{ ip: "10.0.0.1", targetRef: { name: "pod-a" } }],
    notReadyAddresses: [{ ip: "10.0.0.2" }],
  };
  const objects = {
    [BINDINGS]: bound("other", "active"),
    "/api/v1/namespaces/shop/endpoints/active": { subsets: [subset] },
  };
  expect((await ask(ALB_TARGETS, TARGETS, { objects })).result.value).toEqual({
    bindings: [{ arn: arn(1), targetType: "ip", port: "80", targets: ["10.0.0.1:8080 initial"] }],
    subsets: [{ ports: [{ name: "", port: "8080" }], ready: ["10.0.0.1 pod-a"] }],
  });
});

test("AWS is not asked about a Service without a binding", async () => {
  const { result, requests } = await ask(ALB_TARGETS, TARGETS, { objects: { [BINDINGS]: bound("other") } });
  expect([result.value, requests]).toEqual([{ bindings: [], subsets: [] }, []]);
});

test("bindings that cannot be listed are an error, and not the absence of any", async () => {
  const { result } = await ask(ALB_TARGETS, TARGETS);
  expect(result).toEqual(error("TargetGroupBindings of elbv2.k8s.aws/v1beta1 cannot be listed"));
});
