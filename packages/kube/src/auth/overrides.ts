import { resolve } from "node:path";
import type { KubeContext } from "./kubeconfig.ts";

/** As kubectl's flags of these names, each of which replaces a part of the context. */
export interface Overrides {
  readonly server?: string;
  readonly certificateAuthority?: string;
  readonly insecureSkipTlsVerify?: boolean;
  readonly tlsServerName?: string;
  readonly proxyUrl?: string;
  readonly token?: string;
  readonly clientCertificate?: string;
  readonly clientKey?: string;
  readonly username?: string;
  readonly password?: string;
  readonly as?: string;
  readonly asUid?: string;
  readonly asGroup?: readonly string[];
}

/** A file that is named outranks the data that the kubeconfig holds in its place. */
function file(field: string, path: string | undefined): object | undefined {
  return path ? { [field]: resolve(path), [`${field}-data`]: undefined } : undefined;
}

export function overridden({ cluster, user, ...rest }: KubeContext, given: Overrides): KubeContext {
  const { server, certificateAuthority, insecureSkipTlsVerify, tlsServerName, proxyUrl, token, username, password } =
    given;
  if (certificateAuthority && insecureSkipTlsVerify)
    throw new Error("give --certificate-authority or --insecure-skip-tls-verify, not both");
  if ((given.asUid || given.asGroup?.length) && !(given.as || user.as))
    throw new Error("--as-uid and --as-group need --as");
  return {
    ...rest,
    cluster: {
      ...cluster,
      // The name was that of the other server.
      ...(server && { server, "tls-server-name": undefined }),
      ...file("certificate-authority", certificateAuthority),
      ...((certificateAuthority || insecureSkipTlsVerify) && { "insecure-skip-tls-verify": insecureSkipTlsVerify }),
      ...(tlsServerName && { "tls-server-name": tlsServerName }),
      ...(proxyUrl && { "proxy-url": proxyUrl }),
    },
    user: {
      ...user,
      ...(token && { token, tokenFile: undefined, exec: undefined, "auth-provider": undefined }),
      ...file("client-certificate", given.clientCertificate),
      ...file("client-key", given.clientKey),
      ...(username && { username }),
      ...(password && { password }),
      ...(given.as && { as: given.as }),
      ...(given.asUid && { "as-uid": given.asUid }),
      ...(given.asGroup && { "as-groups": [...given.asGroup] }),
    },
  };
}
