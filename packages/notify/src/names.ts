// Argo's names, so that its configuration works unchanged.
export const CONFIG_MAP_NAME = "argo-rollouts-notification-configmap";
export const SECRET_NAME = "argo-rollouts-notification-secret";
export const SUBSCRIBE_PREFIX = "notifications.argoproj.io/subscribe.";
export const SUBSCRIPTIONS_PREFIX = "notifications.argoproj.io/subscriptions";
export const NOTIFIED = "notified.notifications.argoproj.io";

/** The trigger that an Event fires, such as `on-scaling-replica-set` for `ScalingReplicaSet`. */
export function triggerFor(reason: string): string {
  return `on-${reason.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])/g, "-").toLowerCase()}`;
}
