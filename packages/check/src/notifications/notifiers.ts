// Files do not say where the controller runs, so which of Argo's notification ConfigMaps it reads has to be inferred.
import type { KubeObject } from "@rollstate/core";
import { isKind, KINDS, namespaceOf } from "@rollstate/core/internal";
import { CONFIG_MAP_NAME, type Configuration, readConfiguration } from "@rollstate/notify";
import type { ResolvedApplication } from "../manifests/application.ts";
import type { Manifest } from "../manifests/manifest.ts";

const USUAL_NAMESPACE = "argo-rollouts";

export interface Notifier {
  readonly configMap: KubeObject;
  readonly configuration: Configuration;
}

export interface Notifiers {
  /** The controller's, and then that of the Rollout's namespace. */
  readonly all: readonly Notifier[];
  /** If not, the controller may have services that are not in view. */
  readonly hasControllers: boolean;
}

export function isNotificationConfigMap({ object }: Manifest): boolean {
  return object.metadata.name === CONFIG_MAP_NAME && isKind(object, KINDS.configMap);
}

/** `manifests` are those of the input and of the context. Each ConfigMap is read once. */
export function notifiersAmong(manifests: readonly Manifest[]): (application: ResolvedApplication) => Notifiers {
  const inhabited = new Set(
    manifests.flatMap(({ object }) => (isKind(object, KINDS.rollout) ? namespaceOf(object) : [])),
  );
  const [ofController, ofNamespace] = [new Map<Manifest, Notifier>(), new Map<Manifest, Notifier>()];

  function read(manifest: Manifest, isSelfService: boolean): Notifier {
    const [known, configMap] = [isSelfService ? ofNamespace : ofController, manifest.object];
    const notifier = known.get(manifest) ?? {
      configMap,
      configuration: readConfiguration(configMap, { isSelfService }),
    };
    known.set(manifest, notifier);
    return notifier;
  }

  if (!manifests.some(isNotificationConfigMap)) return () => ({ all: [], hasControllers: false });
  return (application) => {
    const nearest = (isIn: (namespace: string) => boolean): Manifest | undefined =>
      application.nearest(KINDS.configMap, CONFIG_MAP_NAME, ({ object }) => isIn(object.metadata.namespace ?? ""));
    const home =
      nearest((namespace) => namespace === USUAL_NAMESPACE) ??
      nearest((namespace) => namespace !== "" && namespace !== application.namespace && !inhabited.has(namespace)) ??
      nearest((namespace) => namespace === "");
    const own = nearest((namespace) => namespace === "" || namespace === application.namespace);
    const isApart = own && own !== home && home?.object.metadata.namespace !== application.namespace;
    const all = [...(home ? [read(home, false)] : []), ...(isApart ? [read(own, home !== undefined)] : [])];
    return { all, hasControllers: home !== undefined };
  };
}
