// Credentials that the operator keeps in the controller's namespace, for every namespace to use.
import { OwnError } from "../calls/own-error.ts";
import type { MeasurementContext } from "./provider.ts";

export interface Sharing {
  readonly environment: NodeJS.ProcessEnv;
  /** A metric may then use only a provider's default credentials, or those of its own namespace. */
  readonly ownNamespaceOnly?: boolean | undefined;
}

/** The Secret that each provider reads unless a metric names another. */
export const SHARED_SECRETS = {
  datadog: "datadog",
  newRelic: "newrelic",
  wavefront: "wavefront-api-tokens",
  influxdb: "influxdb",
} as const;

type Profile<Key extends string> = Readonly<Record<Key, string> & Record<string, string | undefined>>;

/** A profile holds the address too, so a metric cannot send its credentials anywhere else. */
export async function readProfile<Key extends string>(
  { provider, profile, keys }: { provider: keyof typeof SHARED_SECRETS; profile?: string | undefined; keys: Key[] },
  { ownNamespaceOnly }: Sharing,
  context: MeasurementContext,
): Promise<Profile<Key>> {
  const shared = SHARED_SECRETS[provider];
  const name = profile || shared;
  if (ownNamespaceOnly && name !== shared) {
    throw new OwnError(`this controller shares only its Secret "${shared}": leave profile out`);
  }
  const found = await context.readSecret(name, "controller");
  // A Secret made from a file often ends in a newline.
  const data = Object.fromEntries(Object.entries(found ?? {}).map(([key, value]) => [key, value.trim()]));
  const missing = keys.filter((key) => !data[key]);
  if (missing.length === 0) return data as Profile<Key>;
  const fault = (secret: string): string =>
    `${secret} in the controller's namespace ${found ? `has no ${missing.join(" and no ")}` : "does not exist"}`;
  const named = fault(`the Secret "${name}"`);
  throw new OwnError(name === shared ? named : fault("the profile's Secret"), named);
}
