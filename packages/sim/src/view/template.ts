import type { KubeObject, PodTemplate, ReplicaSet } from "@rollstate/core";
import type { Workload } from "@rollstate/core/internal";
import { findObject } from "../cluster/cluster.ts";
import { imageOf } from "../cluster/pods.ts";
import { field, labels } from "./fields.ts";
import { meets } from "./split.ts";
import type { View } from "./view.ts";

type Scene = Pick<View, "rollout" | "objects">;

/** The object whose pod template the Rollout runs: itself, or the workload that it refers to. */
export function templateHolder({ rollout, objects }: Scene): KubeObject | undefined {
  const reference = rollout.spec?.workloadRef;
  return reference ? findObject(objects, reference.kind, reference.name) : rollout;
}

/** Whether the Rollout's selector, or the one that it borrows, takes in this ReplicaSet. */
export function isSelected(scene: Scene, replicaSet: ReplicaSet): boolean {
  const selector = field(scene.rollout, "spec", "selector") ?? field(templateHolder(scene), "spec", "selector");
  return meets(replicaSet, labels(selector, "matchLabels") ?? {});
}

export function templateOf(holder: Workload): PodTemplate | undefined {
  return holder.template ?? holder.spec?.template;
}

export function wantedTemplate(scene: Scene): PodTemplate | undefined {
  const holder = templateHolder(scene);
  return holder && templateOf(holder);
}

/** The first image of the template that is asked for now. */
export function wantedImage(scene: Scene): string {
  return imageOf(wantedTemplate(scene));
}
