import type { KubeObject } from "@rollstate/core";
import { KINDS, namespaceOf } from "@rollstate/core/internal";
import { CONFIG_MAP_NAME, type Configuration, readConfiguration } from "@rollstate/notify";
import { ApiError } from "../api/answer.ts";
import type { Client } from "../api/client.ts";
import { watch } from "../api/watch.ts";
import type { Log } from "../observe/log.ts";
import { messageOf } from "../support/errors.ts";
import { pause } from "../support/pause.ts";

/** Passes wait this long for the first list, as an Event that comes before it has no subscribers. */
const FIRST_LIST_MS = 15_000;
const UNTIL_READ = `no notifications are sent for the ConfigMap ${CONFIG_MAP_NAME} until it can be read`;

export interface ConfigurationsOptions {
  readonly client: Client;
  readonly log: Log;
  /** The controller's namespace. */
  readonly home: string;
  /** The namespaces that may have their own, or `[""]` for all. */
  readonly selfService: readonly string[];
  readonly signal: AbortSignal;
  /** Without a configuration, it is gone. */
  onChange(namespace: string, configuration: Configuration | undefined): void;
}

/** Argo's notification ConfigMaps, watched by name. */
export class Configurations {
  readonly ready: Promise<unknown>;
  private readonly byNamespace = new Map<string, { version: string | undefined; configuration: Configuration }>();
  private readonly unread: Set<string>;

  constructor(private readonly options: ConfigurationsOptions) {
    const { log, home, selfService, signal } = options;
    // Its own is watched apart, so that it works where the others may not be read.
    this.unread = new Set([home, ...selfService]);
    const listed = Promise.all([...this.unread].map((scope) => this.follow(scope)));
    this.ready = Promise.race([listed.then(() => true), pause(FIRST_LIST_MS, signal)]).then((isInTime) => {
      if (!isInTime && !signal.aborted) log.warn({}, `passes begin, but ${UNTIL_READ}: the list has not arrived`);
    });
  }

  /** Those that apply in a namespace: the controller's, then its own. */
  in(namespace: string): Configuration[] {
    const names = namespace === this.options.home ? [namespace] : [this.options.home, namespace];
    return names.flatMap((name) => this.byNamespace.get(name)?.configuration ?? []);
  }

  isRead(namespace: string): boolean {
    return this.unread.size === 0 || ![this.options.home, namespace, ""].some((scope) => this.unread.has(scope));
  }

  /** Resolves once the scope is listed, or is found to be forbidden. */
  private follow(scope: string): Promise<void> {
    const { client, log, home, signal } = this.options;
    const covers = (namespace: string): boolean => (scope ? namespace === scope : namespace !== home);
    const isOurs = (object: KubeObject): boolean =>
      object.metadata.name === CONFIG_MAP_NAME && covers(namespaceOf(object));
    let complaint: string | undefined;
    return new Promise((settle) => {
      const handlers: Parameters<typeof watch>[2] = {
        listed: ({ objects }) => {
          const found = new Map(objects.filter(isOurs).map((object) => [namespaceOf(object), object]));
          this.unread.delete(scope);
          for (const namespace of new Set([...this.byNamespace.keys(), ...found.keys()]))
            if (covers(namespace)) this.set(namespace, found.get(namespace));
          settle();
        },
        changed: ({ object, deleted }) => isOurs(object) && this.set(namespaceOf(object), deleted ? undefined : object),
        failed: (error) => {
          const isForbidden = error instanceof ApiError && error.status === 403;
          const effect = this.unread.has(scope) ? UNTIL_READ : `a change to ${CONFIG_MAP_NAME} may be seen late`;
          const remedy = isForbidden ? ", which takes the rights to list and watch it" : "";
          const message = `${effect}${remedy}: ${messageOf(error)}`;
          if (message !== complaint) log.warn({ namespace: scope || undefined }, message);
          complaint = message;
          if (isForbidden) settle();
        },
      };
      void watch(client, { ...KINDS.configMap, namespace: scope, name: CONFIG_MAP_NAME }, handlers, { signal });
    });
  }

  private set(namespace: string, configMap: KubeObject | undefined): void {
    const version = configMap?.metadata.resourceVersion;
    if (version === this.byNamespace.get(namespace)?.version) return;
    const configuration = configMap && readConfiguration(configMap, { isSelfService: namespace !== this.options.home });
    if (configuration) this.byNamespace.set(namespace, { version, configuration });
    else this.byNamespace.delete(namespace);
    this.options.onChange(namespace, configuration);
  }
}
