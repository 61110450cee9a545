// Argo's names, so that its configuration works unchanged.
export const CONFIG_MAP_NAME = "argo-rollouts-notification-configmap";
export const SECRET_NAME = "argo-rollouts-notification-secret";
