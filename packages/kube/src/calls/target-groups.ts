// The handlers of ALB's verification. They fetch facts from AWS and from the cluster: the core judges them.
import type * as Sdk from "@aws-sdk/client-elastic-load-balancing-v2";
import {
  ALB_TARGETS,
  ALB_WEIGHTS,
  type BalancerFacts,
  pathOf,
  type TargetsAnswer,
  type TargetsQuestion,
  type WeightsAnswer,
  type WeightsQuestion,
} from "@rollstate/core/internal";
import type { Client } from "../api/client.ts";
import { read, readList } from "../api/read.ts";
import { messageOf } from "../support/errors.ts";
import { awsClientConfig, awsError } from "./aws.ts";
import type { CallContext, CallHandler } from "./handler.ts";
import { OwnError } from "./own-error.ts";

const TIMEOUT_MS = 60_000;
/** The most that AWS takes in one request. */
const PAGE_SIZE = 400;
const TAGGED_MAX = 20;

type Elb = Sdk.ElasticLoadBalancingV2;

interface Binding {
  readonly targetGroupARN?: string;
  readonly targetType?: string;
  readonly serviceRef?: { readonly name?: string; readonly port?: string | number };
}

interface Subset {
  readonly ports?: readonly { readonly name?: string; readonly port: number }[];
  readonly addresses?: readonly { readonly ip: string; readonly targetRef?: { readonly name?: string } }[];
}

async function askAws<T>(context: CallContext, ask: (elb: Elb) => Promise<T>): Promise<T> {
  const { ElasticLoadBalancingV2 } = await import("@aws-sdk/client-elastic-load-balancing-v2");
  return ask(new ElasticLoadBalancingV2(awsClientConfig(context))).catch((error: unknown) => {
    throw awsError("Elastic Load Balancing", error);
  });
}

async function* pages<Page extends { NextMarker?: string | undefined }>(
  ask: (paging: { Marker: string | undefined; PageSize: number }) => Promise<Page>,
): AsyncGenerator<Page> {
  let marker: string | undefined;
  do {
    const page = await ask({ Marker: marker, PageSize: PAGE_SIZE });
    yield page;
    marker = page.NextMarker;
  } while (marker);
}

async function groupsOf(elb: Elb, LoadBalancerArn: string, tagKey: string): Promise<BalancerFacts["groups"]> {
  const found: Sdk.TargetGroup[] = [];
  for await (const page of pages((paging) => elb.describeTargetGroups({ LoadBalancerArn, ...paging })))
    found.push(...(page.TargetGroups ?? []));
  const groups = found.map(({ TargetGroupName: name = "", TargetGroupArn: arn = "" }) => ({ name, arn }));
  const tags = new Map<string | undefined, string | undefined>();
  for (let from = 0; from < groups.length; from += TAGGED_MAX) {
    const ResourceArns = groups.slice(from, from + TAGGED_MAX).map(({ arn }) => arn);
    const { TagDescriptions = [] } = await elb.describeTags({ ResourceArns });
    for (const { ResourceArn, Tags } of TagDescriptions)
      tags.set(ResourceArn, Tags?.find(({ Key }) => Key === tagKey)?.Value);
  }
  return groups.map((group) => ({ ...group, tag: tags.get(group.arn) ?? "" }));
}

async function forwardsOf(elb: Elb, LoadBalancerArn: string): Promise<BalancerFacts["forwards"]> {
  const rules: Sdk.Rule[] = [];
  for await (const { Listeners = [] } of pages((paging) => elb.describeListeners({ LoadBalancerArn, ...paging }))) {
    for (const { ListenerArn } of Listeners) {
      for await (const page of pages((paging) => elb.describeRules({ ListenerArn, ...paging })))
        rules.push(...(page.Rules ?? []));
    }
  }
  return rules
    .flatMap(({ Actions = [] }) => Actions.map(({ ForwardConfig }) => ForwardConfig?.TargetGroups ?? []))
    .filter(({ length }) => length > 0)
    .map((groups) => groups.map(({ TargetGroupArn: arn = "", Weight: weight = 1 }) => ({ arn, weight })));
}

async function balancersOf(elb: Elb, { hostnames, tagKey }: WeightsQuestion): Promise<WeightsAnswer> {
  const found: BalancerFacts[] = [];
  // AWS cannot be asked for a DNS name.
  for await (const { LoadBalancers = [] } of pages((paging) => elb.describeLoadBalancers(paging))) {
    for (const { DNSName, LoadBalancerName: name = "", LoadBalancerArn: arn = "" } of LoadBalancers) {
      const hostname = hostnames.find((each) => each.toLowerCase() === DNSName?.toLowerCase());
      if (!hostname) continue;
      found.push({
        hostname,
        name,
        arn,
        groups: await groupsOf(elb, arn, tagKey),
        forwards: await forwardsOf(elb, arn),
      });
    }
    if (found.length === hostnames.length) break;
  }
  return found;
}

/** They are read for each call, as Argo's roles allow no watch of either kind. */
async function boundTo(
  client: Client,
  { service, bindingApiVersion }: TargetsQuestion,
  { namespace, signal }: CallContext,
): Promise<{ bindings: Binding[]; subsets: readonly Subset[] }> {
  const collection = { apiVersion: bindingApiVersion, kind: "TargetGroupBinding", namespace };
  const { objects } = await readList(client, collection, signal).catch((error: unknown) => {
    throw new OwnError(`TargetGroupBindings of ${bindingApiVersion} cannot be listed: ${messageOf(error)}`);
  });
  const bindings = objects
    .map((object) => (object as { spec?: Binding }).spec ?? {})
    .filter(({ serviceRef }) => serviceRef?.name === service);
  const path = pathOf({ apiVersion: "v1", kind: "Endpoints", plural: "endpoints", namespace, name: service });
  const endpoints = bindings.length > 0 ? await read<{ subsets?: Subset[] }>(client, path, signal) : undefined;
  return { bindings, subsets: endpoints?.subsets ?? [] };
}

async function targetsOf(client: Client, question: TargetsQuestion, context: CallContext): Promise<TargetsAnswer> {
  const { bindings, subsets } = await boundTo(client, question, context);
  const described = bindings.map(async ({ targetGroupARN: arn = "", targetType = "", serviceRef }) => {
    // A group of instances has no pods to look for.
    const { TargetHealthDescriptions = [] } =
      targetType === "instance"
        ? {}
        : await askAws(context, (elb) => elb.describeTargetHealth({ TargetGroupArn: arn }));
    const targets = TargetHealthDescriptions.map(
      ({ Target, TargetHealth }) => `${Target?.Id}:${Target?.Port} ${TargetHealth?.State}`,
    );
    return { arn, targetType, port: `${serviceRef?.port}`, targets };
  });
  return {
    bindings: await Promise.all(described),
    subsets: subsets.map(({ ports = [], addresses = [] }) => ({
      ports: ports.map(({ name = "", port }) => ({ name, port: `${port}` })),
      ready: addresses.map(({ ip, targetRef }) => `${ip} ${targetRef?.name ?? ""}`),
    })),
  };
}

/** A signed request makes every text suspect. These are names and addresses, from an endpoint that the operator chose. */
function disclosed<T>(facts: T, { disclose }: CallContext): T {
  JSON.stringify(facts, (key, value: unknown) => {
    disclose(key);
    return typeof value === "string" ? disclose(value) : value;
  });
  return facts;
}

export function targetGroupHandlers(client: Client): CallHandler[] {
  return [
    {
      name: ALB_WEIGHTS,
      timeoutMs: TIMEOUT_MS,
      async handle(input, context) {
        const question = input as WeightsQuestion;
        if (question.hostnames.length === 0) return [];
        return disclosed(await askAws(context, (elb) => balancersOf(elb, question)), context);
      },
    },
    {
      name: ALB_TARGETS,
      timeoutMs: TIMEOUT_MS,
      handle: async (input, context) => disclosed(await targetsOf(client, input as TargetsQuestion, context), context),
    },
  ];
}
