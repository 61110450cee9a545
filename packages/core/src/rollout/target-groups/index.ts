// Verification against AWS. It only marks traffic as not yet in effect: what then waits is decided as for any router.
import type { Context } from "../../routers/alb/config.ts";
import { alb } from "../../routers/alb/index.ts";
import type { ObservedRouter, Traffic } from "../observe/traffic.ts";
import type { View } from "../observe/view.ts";
import { type Plugins, VERIFIER } from "../plugins.ts";
import type { Check } from "./check.ts";
import { BINDING_API_VERSION, type TargetGroupOptions } from "./questions.ts";
import { checkTargets } from "./targets.ts";
import { checkWeights } from "./weights.ts";

function withVerified(traffic: Traffic, observed: ObservedRouter, verified: boolean): Traffic {
  const router = { ...observed, state: { ...observed.state, verified } };
  return {
    ...traffic,
    routers: traffic.routers.map((each) => (each === observed ? router : each)),
    routes: traffic.routes.map((route) => (route.router === observed ? { ...route, router } : route)),
  };
}

function withTargetGroups(view: View, options: TargetGroupOptions): View {
  const { tagKey = "ingress.k8s.aws/resource", bindingApiVersion = BINDING_API_VERSION } = options;
  const { newest, stable, revisions, settings } = view;
  let { traffic } = view;
  let albs: View["albs"];
  const checks: Check[] = [];

  const router = traffic.routers.find(({ router, state }) => router.name === alb.name && state.splits.length > 0);
  if (router) {
    const weights = checkWeights(view, router.context as Context, tagKey);
    checks.push(weights);
    albs = weights.albs;
    traffic = withVerified(traffic, router, !weights.wait);
  }

  // From the switch of the stable or active Service, until the revisions that it has left have their deadlines.
  const left = revisions.filter((old) => old !== newest && old.size > 0 && old.deadlineMs === undefined);
  const name = router?.context.stableService ?? settings.blueGreen.activeService;
  const { service, hash } = traffic.selectors.find((selector) => selector.name === name) ?? {};
  if (service && hash === newest.hash && settings.replicas > 0 && (left.length > 0 || newest !== stable)) {
    const targets = checkTargets(view, service, bindingApiVersion);
    checks.push(targets);
    const { wait } = targets;
    if (wait) traffic = { ...traffic, unregistered: { wait, reached: left.map((old) => old.hash) } };
  }
  return { ...view, traffic, checks, albs };
}

/** To spread into a reconciler's plugins. Its controller must then have the handlers that `questions.ts` describes. */
export function verifyingTargetGroups(options: TargetGroupOptions): Plugins {
  return { [VERIFIER]: (view: View) => withTargetGroups(view, options) } as Plugins;
}
