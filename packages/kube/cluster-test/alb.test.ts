import { KINDS } from "@rollstate/core/internal";
import { expect } from "vitest";
import { elbReply, serve, useAws } from "../test/providers/support.ts";
import { routerCrd } from "./harness/control-plane.ts";
import { HALF_THEN_PAUSE, rollout, service } from "./harness/manifests.ts";
import { test } from "./harness/world.ts";

const INGRESS = { apiVersion: "networking.k8s.io/v1", kind: "Ingress" };
const BINDING = { apiVersion: "eks.amazonaws.com/v1", kind: "TargetGroupBinding" };
const FLAGS = [
  "--aws-verify-target-group",
  "--alb-tag-key-resource-id=id",
  `--aws-target-group-binding-api-version=${BINDING.apiVersion}`,
];
const SIDES = ["stable", "canary"];
const arnOf = (side) => `arn:aws:elasticloadbalancing:eu-west-1:1:targetgroup/${side}/1`;

/** A mock of a load balancer, which follows the cluster only as far as the test lets it. */
async function loadBalancer(namespace) {
  const state = { canary: 0, targets: [] };
  const weights = () => [100 - state.canary, state.canary];
  const results = {
    DescribeLoadBalancers: () => ({
      LoadBalancers: [{ DNSName: "web.elb.invalid", LoadBalancerName: "web", LoadBalancerArn: "arn:lb/app/web/1" }],
    }),
    DescribeTargetGroups: () => ({
      TargetGroups: SIDES.map((side) => ({ TargetGroupName: side, TargetGroupArn: arnOf(side) })),
    }),
    DescribeTags: () => ({
      TagDescriptions: SIDES.map((side) => ({
        ResourceArn: arnOf(side),
        Tags: [{ Key: "id", Value: `${namespace}/web-${side}:80` }],
      })),
    }),
    DescribeListeners: () => ({ Listeners: [{ ListenerArn: "arn:listener" }] }),
    DescribeRules() {
      const TargetGroups = SIDES.map((side, index) => ({ TargetGroupArn: arnOf(side), Weight: weights()[index] }));
      return { Rules: [{ Actions: [{ ForwardConfig: { TargetGroups } }] }] };
    },
    DescribeTargetHealth: () => ({
      TargetHealthDescriptions: state.targets.map((Id) => ({ Target: { Id, Port: 8080 } })),
    }),
  };
  useAws((await serve(({ form }) => elbReply(form.Action, results[form.Action]()))).url);
  return state;
}

function manifests() {
  const backend = { service: { name: "stable", port: { name: "use-annotation" } } };
  const rules = [{ http: { paths: [{ path: "/", pathType: "Prefix", backend }] } }];
  const binding = { targetGroupARN: arnOf("stable"), targetType: "ip", serviceRef: { name: "stable", port: 80 } };
  const trafficRouting = { alb: { ingress: "web", servicePort: 80 } };
  const services = { stableService: "stable", canaryService: "canary" };
  return [
    ...SIDES.map((side) => service(side)),
    { ...INGRESS, metadata: { name: "web" }, spec: { rules } },
    { ...BINDING, metadata: { name: "stable" }, spec: binding },
    rollout({ ...services, trafficRouting, scaleDownDelaySeconds: 1, steps: HALF_THEN_PAUSE }, { replicas: 1 }),
  ];
}

test("an update waits for AWS to confirm its weights, and its old pod for the new one's target", async ({ world }) => {
  const aws = await loadBalancer(world.namespace);
  await world.create(routerCrd("eks.amazonaws.com", "v1", BINDING.kind));
  await world.kubectl(["wait", "--for=condition=Established", "crd/targetgroupbindings.eks.amazonaws.com"]);
  await world.create(...manifests());
  await world.install(...FLAGS);
  await world.startController(...FLAGS);
  const status = () => world.all(KINDS.rollout)[0].status;
  const said = (what) => status()?.conditions?.find(({ type }) => type === `TargetGroup${what}Verified`)?.message ?? "";

  // A new Ingress gets its load balancer only once it has the action.
  await expect.poll(async () => JSON.stringify(await world.list(INGRESS))).toContain("actions.stable");
  await expect.poll(() => said("Weights")).toContain("Ingress web has none yet");
  const loadBalancerStatus = { loadBalancer: { ingress: [{ hostname: "web.elb.invalid" }] } };
  await world.merge(INGRESS, "web", { status: loadBalancerStatus }, "/status");
  await world.until({ phase: "Healthy" });
  await expect.poll(() => status().alb?.canaryTargetGroup?.fullName).toBe("canary/1");

  await world.deploy("web:v2");
  await expect.poll(() => said("Weights")).toContain("canary weight 50 not yet set (current: 0)");
  expect(status()).toMatchObject({ currentStepIndex: 0, canary: { weights: { verified: false } } });
  expect((await world.cli("explain", "web")).stdout).toContain("canary weight 50 not yet set");
  aws.canary = 50;
  await world.until({ phase: "Paused", step: 1 });
  expect(status().canary.weights.verified).toBe(true);

  const pod = world.all(KINDS.pod).find(({ spec }) => spec.containers[0].image === "web:v2");
  const addresses = [{ ip: "10.1.0.2", targetRef: { kind: "Pod", name: pod.metadata.name } }];
  const endpoints = { metadata: { name: "stable" }, subsets: [{ addresses, ports: [{ port: 8080 }] }] };
  await world.client.send({ method: "POST", path: `/api/v1/namespaces/${world.namespace}/endpoints`, body: endpoints });
  aws.canary = 100;
  await world.cli("promote", "web");
  await world.until({ stable: "web:v2" });
  aws.canary = 0;
  await expect.poll(() => said("Targets")).toContain("0/1 endpoints registered");
  expect(world.view().pods).toBe("web:v1=1 web:v2=1");
  aws.targets = ["10.1.0.2"];
  await world.until({ phase: "Healthy", pods: "web:v2=1" });
});
