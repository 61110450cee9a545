// Amazon Managed Service for Prometheus. A signature is the controller's own credential, and the address is a tenant's.
import type { PrometheusConfig } from "@rollstate/core/internal";
import { signed } from "../calls/aws.ts";
import type { HttpRequest } from "../calls/http.ts";
import { OwnError } from "../calls/own-error.ts";
import { isSet } from "./authentication.ts";
import type { Sharing } from "./profile.ts";

/** Narrow, as anyone can have a host such as `aps-workspaces.s3-us-west-2.amazonaws.com`, which is a bucket. */
const REGION = String.raw`[a-z]{2,4}(?:-[a-z]+){1,2}-\d{1,2}`;
const WORKSPACES = new RegExp(
  String.raw`^https://(?:vpce-[a-z\d-]+\.)?aps-workspaces(?:-fips)?\.(${REGION})\.(?:(?:vpce\.)?amazonaws\.com(?:\.cn)?|api\.aws)$`,
);

type Sign = (request: HttpRequest) => Promise<HttpRequest>;

/** As in Argo, any other server gets its requests unsigned, so that a proxy may sign them. */
export function signerFor(config: PrometheusConfig, address: URL, sharing: Sharing): Sign | undefined {
  const { sigv4 = {}, basicAuth, oauth2 } = config.authentication ?? {};
  if (!isSet(sigv4)) return undefined;
  const { AWS_ENDPOINT_URL_AMP, AWS_ENDPOINT_URL, AWS_REGION } = sharing.environment;
  const ownEndpoint = AWS_ENDPOINT_URL_AMP || AWS_ENDPOINT_URL || "";
  const ofHost = WORKSPACES.exec(address.origin)?.[1];
  if (!ofHost && !(URL.canParse(ownEndpoint) && new URL(ownEndpoint).origin === address.origin)) {
    if (!address.hostname.includes("aps-workspaces")) return undefined;
    throw new OwnError("sigv4 signs only for https://aps-workspaces.REGION.amazonaws.com, or for AWS_ENDPOINT_URL_AMP");
  }
  if (config.insecure || isSet(basicAuth) || isSet(oauth2)) {
    throw new OwnError("sigv4 cannot be used with insecure, basicAuth or oauth2");
  }
  const { profile, roleArn } = sigv4;
  if (sharing.ownNamespaceOnly && (profile || roleArn)) {
    throw new OwnError("this controller shares only its default AWS identity: leave profile and roleArn out");
  }
  // It is also a part of the host that is asked for a role.
  const region = sigv4.region || ofHost || AWS_REGION || "";
  if (!new RegExp(`^${REGION}$`).test(region)) throw new OwnError("sigv4.region is not a region, such as eu-west-1");
  return (request) => signed(request, "aps", { region, profile, roleArn });
}
