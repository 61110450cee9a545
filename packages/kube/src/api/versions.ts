import { isRecord } from "@rollstate/core/internal";
import type { Client } from "./client.ts";

/** By API group: the one version to use, or false to leave the group alone. */
export type ApiVersions = Readonly<Record<string, string | false>>;

const GROUP_PATH = /^\/apis\/([^/?]+)(\/)?/;

/** Narrows discovery, by which every kind's version is chosen. A version that is not served narrows nothing. */
export function withVersions(client: Client, versions: ApiVersions): Client {
  const chosen = new Map(Object.entries(versions));
  return {
    ...client,
    async send(request, options) {
      const [, group = "", isBelowGroup] = GROUP_PATH.exec(request.path) ?? [];
      const version = chosen.get(group);
      if (version === false) return { status: 404, body: { message: `the API group ${group} is turned off` } };
      const response = await client.send(request, options);
      const { body } = response;
      if (!version || isBelowGroup || !isRecord(body) || !Array.isArray(body.versions)) return response;
      const only = body.versions.filter(({ groupVersion }) => groupVersion === `${group}/${version}`);
      return only.length > 0 ? { ...response, body: { ...body, versions: only } } : response;
    },
  };
}
