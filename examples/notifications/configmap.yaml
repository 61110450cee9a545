# Tells a Slack channel when any Rollout starts, waits for a person, and ends.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argo-rollouts-notification-configmap
  namespace: argo-rollouts
data:
  service.slack: |
    token: $slack-token
  subscriptions: |
    - recipients: [slack:deploys]
      triggers: [on-rollout-updated, on-approval-needed, on-rollout-completed]
  trigger.on-rollout-updated: |
    - send: [started]
  trigger.on-approval-needed: |
    - when: rollout.status.phase == 'Paused' && rollout.status.currentStepIndex == 1
      send: [approve]
  trigger.on-rollout-completed: |
    - send: [done]
  template.started: |
    message: "{{.rollout.metadata.name}} is moving to {{(index .rollout.spec.template.spec.containers 0).image}}."
  template.approve: |
    message: "{{.rollout.metadata.name}} has {{.rollout.status.canary.weights.canary.weight}}% and waits for you."
  template.done: |
    message: "{{.rollout.metadata.name}} is done."
