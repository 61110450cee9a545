import type { ServiceType } from "./contract.ts";
import { email } from "./email.ts";
import { googleChat } from "./google-chat.ts";
import { mattermost } from "./mattermost.ts";
import { pagerduty } from "./pagerduty.ts";
import { pagerdutyV2 } from "./pagerduty-v2.ts";
import { slack } from "./slack.ts";
import { teams } from "./teams.ts";
import { teamsWorkflows } from "./teams-workflows.ts";
import { telegram } from "./telegram.ts";
import { webhook } from "./webhook.ts";

/** By the name that a type has in `service.<type>`, which is also that of its block in a template. */
export const TYPES: ReadonlyMap<string, ServiceType<unknown>> = new Map(
  Object.entries({
    slack,
    webhook,
    email,
    teams,
    "teams-workflows": teamsWorkflows,
    pagerduty,
    pagerdutyv2: pagerdutyV2,
    googlechat: googleChat,
    mattermost,
    telegram,
  }),
);

export const SERVICE_TYPES: readonly string[] = [...TYPES.keys()];

/** The rest of Argo's. */
export const UNSUPPORTED_TYPES: readonly string[] =
  "alertmanager awssqs gcppubsub github grafana nats newrelic opsgenie pushover rocketchat webex".split(" ");

export function optionNamesOf(type: string): string[] {
  return Object.keys(TYPES.get(type)?.options.out.shape ?? {});
}
