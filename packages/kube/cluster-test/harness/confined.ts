// `rollstate/kube` with its controller kept to one namespace, as all tests share a cluster.
import { runController as runAnywhere } from "../../src/index.ts";

export * from "../../src/index.ts";

export function runController(options) {
  return runAnywhere({ namespaces: [options.client.namespace], ...options });
}
