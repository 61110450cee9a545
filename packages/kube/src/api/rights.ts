// Argo Rollouts' roles give `update` where a pass sends a patch, and on pods `list` where we would `get`.
import type { ApiResponse, KubeObject } from "@rollstate/core";
import { applyJsonPatch, isRecord, type PatchOperation } from "@rollstate/core/internal";
import type { Log } from "../observe/log.ts";
import { ApiError } from "./answer.ts";
import type { Client } from "./client.ts";
import type { ClientRequest, SendOptions } from "./transport.ts";

/** A verb that was denied is tried again after this long, in case it has been granted. */
const DENIAL_MS = 10 * 60_000;
const OBJECT_PATH = /^(\/(?:api|apis\/[^/]+)\/[^/]+\/namespaces\/[^/]+\/[^/]+)\/([^/?]+)(\/status)?$/;

/** Whether the role lacks the verb. A quota or an admission policy also answers 403, in other words. */
export function isDenied(verb: string, error: unknown): boolean {
  return error instanceof ApiError && error.status === 403 && error.message.includes(` cannot ${verb} resource "`);
}

function denies(verb: string, response: ApiResponse): boolean {
  return response.status === 403 && isDenied(verb, new ApiError(response));
}

/** JavaScript has rounded such a number, so writing the object back would change it. */
function holdsRoundedNumber(value: unknown): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === "object" && value !== null && Object.values(value).some(holdsRoundedNumber);
}

interface ObjectList {
  readonly apiVersion: string;
  readonly kind: string;
  readonly items: readonly KubeObject[] | null;
}

/** A client that does with `update` and `list` what its role does not let it do with `patch` and `get`. */
export function withinRights(client: Client, log: Pick<Log, "info">): Client {
  /** By verb and collection. */
  const denials = new Map<string, { readonly response: ApiResponse; readonly untilMs: number }>();

  async function orElse(
    verb: string,
    collection: string,
    usual: () => Promise<ApiResponse>,
    [otherVerb, other]: readonly [string, (denial: ApiResponse) => Promise<ApiResponse>],
  ): Promise<ApiResponse> {
    const key = `${verb} ${collection}`;
    const known = denials.get(key);
    const isKnown = known !== undefined && performance.now() < known.untilMs;
    const first = isKnown ? known.response : await usual();
    if (!denies(verb, first)) return first;
    const second = await other(first);
    if (second.status === 403) {
      denials.delete(key);
      if (!denies(otherVerb, second) && !denies("get", second) && second !== first) return second;
      // The right to ask for is the usual one, and the message should name this very object.
      return isKnown ? orElse(verb, collection, usual, [otherVerb, other]) : first;
    }
    if (!denials.has(key)) log.info({ collection }, `the role does not allow ${verb}, so ${otherVerb} is used`);
    if (!isKnown) denials.set(key, { response: first, untilMs: performance.now() + DENIAL_MS });
    return second;
  }

  async function getByListing(collection: string, name: string, options?: SendOptions): Promise<ApiResponse> {
    const query = new URLSearchParams({ fieldSelector: `metadata.name=${name}` });
    const response = await client.send({ method: "GET", path: `${collection}?${query}` }, options);
    if (response.status !== 200) return response;
    const { apiVersion, kind, items } = response.body as ObjectList;
    const [item] = items ?? [];
    if (!item) return { status: 404, body: { message: `"${name}" not found`, details: { name } } };
    return { status: 200, body: { ...item, apiVersion, kind: kind.replace(/List$/, "") } };
  }

  /** The object is read whole, as the cache lacks fields. The write carries its version, so the patch's tests still hold. */
  async function patchByUpdating(
    { path, body: patch }: ClientRequest,
    denial: ApiResponse,
    options?: SendOptions,
  ): Promise<ApiResponse> {
    const present = await send({ method: "GET", path }, options);
    if (present.status !== 200 || !isRecord(present.body)) return present;
    if (holdsRoundedNumber(present.body)) return denial;
    const body = applyJsonPatch(present.body, patch as readonly PatchOperation[]);
    if (!body) return { status: 409, body: { message: "the object has been modified" } };
    return client.send({ method: "PUT", path, body }, options);
  }

  function send(request: ClientRequest, options?: SendOptions): Promise<ApiResponse> {
    const usual = (): Promise<ApiResponse> => client.send(request, options);
    const [, collection, name = "", subresource = ""] = OBJECT_PATH.exec(request.path) ?? [];
    if (!collection) return usual();
    if (request.method === "GET" && !subresource)
      return orElse("get", collection, usual, [
        "list",
        () => getByListing(collection, decodeURIComponent(name), options),
      ]);
    if (request.contentType !== "application/json-patch+json") return usual();
    return orElse("patch", collection + subresource, usual, [
      "update",
      (denial) => patchByUpdating(request, denial, options),
    ]);
  }

  return { ...client, send };
}
