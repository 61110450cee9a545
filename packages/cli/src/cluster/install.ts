import { type InstallOptions, installManifests } from "@rollstate/kube/internal";
import { stringify } from "yaml";

export interface InstallFlags extends Omit<InstallOptions, "watchNamespaces" | "routers"> {
  readonly watchNamespace?: readonly string[];
  readonly router?: readonly string[];
}

export function install({ watchNamespace, router, ...options }: InstallFlags): void {
  const manifests = installManifests({ ...options, watchNamespaces: watchNamespace, routers: router });
  // kubectl reads YAML 1.1, in which a namespace called `no` would be a boolean.
  const style = { compat: "yaml-1.1", aliasDuplicateObjects: false } as const;
  process.stdout.write(manifests.map((manifest) => stringify(manifest, style)).join("---\n"));
}
