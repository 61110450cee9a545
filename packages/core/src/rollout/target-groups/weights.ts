// Whether each Ingress's load balancer forwards by the weights in its annotation.

import type { Context } from "../../routers/alb/config.ts";
import { type IngressPlan, plansOf } from "../../routers/alb/index.ts";
import { sameJson } from "../../support/json.ts";
import type { View } from "../observe/view.ts";
import { type Check, check, type Finding, UNVERIFIED, VERIFIED, VERIFY_ERROR } from "./check.ts";
import {
  ALB_WEIGHTS,
  type BalancerFacts,
  WEIGHTS_CONDITION,
  type WeightsAnswer,
  type WeightsQuestion,
} from "./questions.ts";

type Group = IngressPlan["groups"][number];

/** By tag, or by ARN for a group that has none. What gets no traffic is left out. */
function shares(groups: readonly Pick<Group, "tag" | "weight">[]): Record<string, number> {
  return Object.fromEntries(groups.filter(({ weight }) => weight !== 0).map(({ tag, weight }) => [tag, weight]));
}

function groupOf(
  { groups }: BalancerFacts,
  plan: IngressPlan,
  service: string,
): BalancerFacts["groups"][0] | undefined {
  const wanted = plan.groups.find((group) => group.service === service)?.tag;
  return groups.find(({ tag }) => tag === wanted);
}

/** Each rule that divides traffic between our groups must do so as asked. A header route leads to one group only. */
function judgeBalancer(balancer: BalancerFacts, plan: IngressPlan, { canaryService }: Context): Finding {
  const tagOf = (arn: string): string => balancer.groups.find((group) => group.arn === arn)?.tag || arn;
  const ours = balancer.forwards
    .map((forward) => forward.map(({ arn, weight }) => ({ tag: tagOf(arn), weight })))
    .filter((forward) => forward.filter(({ tag }) => plan.groups.some((group) => group.tag === tag)).length > 1)
    .map(shares);
  const wanted = shares(plan.groups);
  const behind = ours.find((forward) => ![wanted, ...plan.others.map(shares)].some((each) => sameJson(each, forward)));
  const isInEffect = !behind && ours.some((forward) => sameJson(forward, wanted));
  const current = behind ?? ours[0];
  const canary = plan.groups.find(({ service }) => service === canaryService);
  const differs = ({ tag, weight }: Group): boolean => (current?.[tag] ?? 0) !== weight;
  const { service = canaryService, tag = "", weight = 0 } = (isInEffect ? canary : plan.groups.find(differs)) ?? {};
  const subject = `Service ${service} (TargetGroup ${groupOf(balancer, plan, service)?.arn ?? "unknown"})`;
  const now = current ? (current[tag] ?? 0) : "no rule";
  return isInEffect
    ? { reason: VERIFIED, message: `${subject} verified: canary weight ${weight} set` }
    : { reason: UNVERIFIED, message: `${subject} not verified: canary weight ${weight} not yet set (current: ${now})` };
}

/** `fullName` is what CloudWatch calls it. */
function resource(found: { name: string; arn: string } | undefined, skipped: number): object | undefined {
  return found && { name: found.name, arn: found.arn, fullName: found.arn.split("/").slice(skipped).join("/") };
}

function albStatus(balancer: BalancerFacts, plan: IngressPlan, context: Context): object {
  return {
    ingress: plan.ingress,
    loadBalancer: resource(balancer, 2),
    canaryTargetGroup: resource(groupOf(balancer, plan, context.canaryService), 1),
    stableTargetGroup: resource(groupOf(balancer, plan, context.stableService), 1),
  };
}

/** `albs` is set in the pass that has an answer. */
export function checkWeights(view: View, context: Context, tagKey: string): Check & { albs?: readonly object[] } {
  const plans = plansOf(context);
  const input: WeightsQuestion = { hostnames: [...new Set(plans.flatMap(({ hostnames }) => hostnames))], tagKey };
  let albs: object[] | undefined;
  function judge(answer: WeightsAnswer): Finding[] {
    const balancerAt = (name: string | undefined): BalancerFacts | undefined =>
      answer.find(({ hostname }) => hostname === name);
    const findings = plans.flatMap((plan) =>
      (plan.hostnames.length > 0 ? plan.hostnames : [undefined]).map((hostname) => {
        const balancer = balancerAt(hostname);
        if (balancer) return judgeBalancer(balancer, plan, context);
        const name = hostname ?? `Ingress ${plan.ingress} has none yet`;
        return { reason: "LoadBalancerNotFound", message: `Failed to find load balancer: ${name}` };
      }),
    );
    albs = plans.map((plan) => {
      const balancer = balancerAt(plan.hostnames.at(-1));
      return balancer ? albStatus(balancer, plan, context) : { ingress: plan.ingress };
    });
    return findings;
  }
  // A swap of ping and pong leaves the weights alone, but changes which group status calls the canary's.
  const expected = [plans, context.canaryService];
  const subject = "the weights";
  const checked = check(view, { type: WEIGHTS_CONDITION, subject, handler: ALB_WEIGHTS, input, expected, judge });
  // Argo records an error under both reasons, and triggers may be named for either.
  const events = checked.events.flatMap((event) =>
    event.reason === VERIFY_ERROR ? [event, { ...event, reason: "WeightVerifyError" }] : event,
  );
  return { ...checked, events, albs };
}
