import type { ApiRequest, ApiResponse, KubeObject } from "@rollstate/core";
import {
  applyJsonPatch,
  formatTime,
  isKubeObject,
  type ObjectMeta,
  type PatchOperation,
  sameJson,
} from "@rollstate/core/internal";
import mergePatch from "tiny-merge-patch";
import { type Admitted, defaulted, faultOf, pruned } from "./admission.ts";
import { address, type Cluster, nextUid, store } from "./cluster.ts";
import { deleteObject, storeOrFinalize } from "./deletion.ts";
import { budgetRefusal } from "./disruption-budget.ts";
import { takePod } from "./pods.ts";
import { quotaRefusal } from "./quota.ts";
import { failure, success } from "./status.ts";
import { mutated } from "./webhook.ts";

const PATH = /^\/(?:api|apis\/([^/]+))\/[^/]+(?:\/namespaces\/([^/]+))?\/([^/]+)(?:\/([^/]+))?(?:\/([^/]+))?$/;
/** The router objects whose status says which generation is in effect. No controller of theirs runs here. */
export const REPORTING_ROUTES = ["HTTPRoute", "GRPCRoute", "TCPRoute", "TLSRoute", "ApisixRoute", "VirtualRouter"];
const STATUS_SUBRESOURCE = new Set([
  ...REPORTING_ROUTES,
  "Rollout",
  "ReplicaSet",
  "Deployment",
  "Job",
  "Pod",
  "Service",
  "Ingress",
]);
const NO_GENERATION = new Set(["Service", "ConfigMap", "Secret"]);
const SCALABLE = new Set(["Rollout", "ReplicaSet", "Deployment"]);

function invalid({ kind, metadata }: KubeObject, fault: string): ApiResponse {
  return failure(422, "Invalid", `${kind} "${metadata.name}" is invalid: ${fault}`);
}

function conflict({ kind, metadata }: KubeObject, cause: string): ApiResponse {
  return failure(409, "Conflict", `Operation cannot be fulfilled on ${kind} "${metadata.name}": ${cause}`);
}

const UNKNOWN_RESOURCE = failure(404, "NotFound", "the server could not find the requested resource");
const FAILED_PATCH = failure(422, "Invalid", "the server rejected our request due to an error in our request");
const TOO_LARGE = failure(500, "", "etcdserver: request is too large");
/** etcd's default for `--max-request-bytes`. */
const STORED_BYTES_MAX = 1.5 * 2 ** 20;

function isTooLarge(object: KubeObject): boolean {
  const json = JSON.stringify(object);
  if (3 * json.length <= STORED_BYTES_MAX) return false;
  const wide = json.match(/[^ -~]+/g)?.join("") ?? "";
  // In a URI, each byte of a character beyond ASCII takes three.
  return json.length - wide.length + encodeURI(wide).length / 3 > STORED_BYTES_MAX;
}

function create(cluster: Cluster, at: string, namespace: string, sent: Admitted): ApiResponse {
  const { status, ...rest } = pruned(mutated(cluster.environment, sent, "create"));
  const { namespace: _, generation: __, deletionTimestamp: ___, ...given } = rest.metadata;
  const metadata: ObjectMeta = {
    ...given,
    ...(namespace !== "" && { namespace }),
    ...(!NO_GENERATION.has(sent.kind) && { generation: 1 }),
    uid: nextUid(cluster, at),
    creationTimestamp: formatTime(cluster.nowMs),
  };
  const keepsStatus = status && !STATUS_SUBRESOURCE.has(sent.kind);
  const object = defaulted({ ...rest, metadata, ...(keepsStatus && { status }) }, undefined);
  const fault = faultOf(object, undefined);
  if (fault) return invalid(object, fault);
  // Admission comes before storage, so a full quota answers even for a name that is taken.
  const overQuota = quotaRefusal(cluster, object);
  if (overQuota) return failure(403, "Forbidden", overQuota);
  const holder = cluster.objects.get(at);
  const leaving = holder?.metadata.deletionTimestamp ? "object is being deleted: " : "";
  if (holder) return failure(409, "AlreadyExists", `${leaving}${sent.kind} "${given.name}" already exists`);
  if (isTooLarge(object)) return TOO_LARGE;
  return { status: 201, body: store(cluster, object, at) };
}

/** The part of a patched object that this endpoint may change, laid over the stored one. */
function confined(old: Admitted, patched: Admitted, subresource: string): Admitted {
  if (subresource === "status") return { ...old, status: patched.status };
  if (subresource === "scale") return { ...old, spec: { ...old.spec, replicas: patched.spec?.replicas } };
  const { name, namespace, uid, resourceVersion, generation, creationTimestamp, deletionTimestamp } = old.metadata;
  const metadata = {
    ...patched.metadata,
    name,
    namespace,
    uid,
    resourceVersion,
    generation,
    creationTimestamp,
    ...(deletionTimestamp && { deletionTimestamp }),
  };
  return { ...patched, metadata, ...(STATUS_SUBRESOURCE.has(old.kind) && { status: old.status }) };
}

/** Of the server's field tracking, only who last wrote the pod template. */
function templateManager(manager: string, nowMs: number): Pick<ObjectMeta, "managedFields"> {
  const fieldsV1 = { "f:spec": { "f:template": { "f:spec": { "f:containers": {} } } } };
  return { managedFields: [{ manager, time: formatTime(nowMs), fieldsV1 }] };
}

function revised(old: Admitted, object: Admitted, manager: string | undefined, nowMs: number): Admitted {
  const ignored = { metadata: undefined, ...(STATUS_SUBRESOURCE.has(old.kind) && { status: undefined }) };
  const { generation } = old.metadata;
  if (generation === undefined || sameJson({ ...old, ...ignored }, { ...object, ...ignored })) return object;
  const managed = manager && !sameJson(old.spec?.template, object.spec?.template) && templateManager(manager, nowMs);
  return { ...object, metadata: { ...object.metadata, generation: generation + 1, ...managed } };
}

function patch(cluster: Cluster, at: string, subresource: string, request: ApiRequest, manager?: string): ApiResponse {
  const old = cluster.objects.get(at) as Admitted;
  const served = { "": true, status: STATUS_SUBRESOURCE.has(old.kind), scale: SCALABLE.has(old.kind) }[subresource];
  if (!served) return UNKNOWN_RESOURCE;
  const patched =
    request.contentType === "application/json-patch+json"
      ? applyJsonPatch(old, request.body as PatchOperation[])
      : mergePatch(old, request.body as object);
  if (!isKubeObject(patched)) return FAILED_PATCH;
  if ((patched.metadata.resourceVersion ?? old.metadata.resourceVersion) !== old.metadata.resourceVersion) {
    return conflict(old, "the object has been modified; please apply your changes to the latest version and try again");
  }
  const admitted = subresource === "" ? mutated(cluster.environment, patched, "update") : patched;
  const object = defaulted(pruned(confined(old, admitted, subresource), old), old);
  const fault = faultOf(object, old);
  if (fault) return invalid(object, fault);
  if (sameJson(object, old)) return { status: 200, body: old };
  if (isTooLarge(object)) return TOO_LARGE;
  const next = subresource === "status" ? object : revised(old, object, manager, cluster.nowMs);
  return { status: 200, body: storeOrFinalize(cluster, next, at) };
}

interface DeleteOptions {
  readonly propagationPolicy?: string;
  readonly preconditions?: { readonly uid?: string; readonly resourceVersion?: string };
}

function remove(cluster: Cluster, object: KubeObject, options: DeleteOptions | undefined, status: number): ApiResponse {
  const { uid = object.metadata.uid, resourceVersion = object.metadata.resourceVersion } = options?.preconditions ?? {};
  if (uid !== object.metadata.uid || resourceVersion !== object.metadata.resourceVersion) {
    return conflict(object, "Precondition failed");
  }
  if (object.kind === "Pod") takePod(cluster, object);
  deleteObject(cluster, object, options?.propagationPolicy);
  return success(status);
}

function route(cluster: Cluster, request: ApiRequest, manager: string | undefined): ApiResponse {
  const [, group = "", namespace = "", plural, name, subresource = ""] = PATH.exec(request.path) ?? [];
  const { method, body } = request;
  if (plural === undefined) return UNKNOWN_RESOURCE;
  if (name === undefined) {
    if (method !== "POST" || !isKubeObject(body)) return failure(400, "BadRequest", "expected an object to create");
    return create(cluster, address(group, plural, namespace, body.metadata.name), namespace, body);
  }
  const at = address(group, plural, namespace, name.includes("%") ? decodeURIComponent(name) : name);
  const object = cluster.objects.get(at);
  if (!object) return failure(404, "NotFound", `${plural} "${name}" not found`);
  if (method === "PATCH") return patch(cluster, at, subresource, request, manager);
  if (method === "DELETE") return remove(cluster, object, body as DeleteOptions | undefined, 200);
  if (subresource !== "eviction" || object.kind !== "Pod") return UNKNOWN_RESOURCE;
  return (
    budgetRefusal(cluster, object) ??
    remove(cluster, object, (body as { deleteOptions?: DeleteOptions }).deleteOptions, 201)
  );
}

/** Carries out one request, and nothing that follows from it. `manager` names the client. */
export function execute(cluster: Cluster, request: ApiRequest, manager?: string): ApiResponse {
  try {
    return route(cluster, request, manager);
  } catch (error) {
    // Admission reads fields by their declared types. The real server turns such a body down as it decodes it.
    if (error instanceof TypeError || error instanceof URIError)
      return failure(400, "BadRequest", "a field of the object has the wrong type");
    throw error;
  }
}
