import { type InstallOptions, installManifests } from "@rollstate/kube/internal";
import { stringify } from "yaml";
import { type AwsFlags, targetGroupOptionsOf } from "./aws-flags.ts";

export interface InstallFlags
  extends Omit<InstallOptions, "watchNamespaces" | "routers" | "verifyTargetGroups">,
    AwsFlags {
  readonly watchNamespace?: readonly string[];
  readonly router?: readonly string[];
}

export function install({ watchNamespace, router, ...options }: InstallFlags): void {
  const verifyTargetGroups = targetGroupOptionsOf(options);
  const manifests = installManifests({
    ...options,
    watchNamespaces: watchNamespace,
    routers: router,
    verifyTargetGroups,
  });
  // kubectl reads YAML 1.1, in which a namespace called `no` would be a boolean.
  const style = { compat: "yaml-1.1", aliasDuplicateObjects: false } as const;
  process.stdout.write(manifests.map((manifest) => stringify(manifest, style)).join("---\n"));
}
