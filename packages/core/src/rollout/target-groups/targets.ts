// Whether the pods behind a Service that has just switched are registered in its target groups.
import type { Service } from "../../resources/kubernetes.ts";
import { itemsAt, textAt } from "../../routers/shared/fields.ts";
import type { View } from "../observe/view.ts";
import { type Check, check, type Finding, UNVERIFIED, VERIFIED } from "./check.ts";
import { ALB_TARGETS, TARGETS_CONDITION, type TargetsAnswer, type TargetsQuestion } from "./questions.ts";

/** Kubernetes keeps this much of a `generateName`. */
const POD_PREFIX_LENGTH = 58;

export function checkTargets(view: View, service: Service, bindingApiVersion: string): Check {
  const input: TargetsQuestion = { service: service.metadata.name, bindingApiVersion };
  const ports = itemsAt(service, "spec", "ports").map((port) => ({ name: textAt(port, "name"), port: `${port.port}` }));
  const podPrefix = `${view.newest.name}-`.slice(0, POD_PREFIX_LENGTH);

  function judge({ bindings, subsets }: TargetsAnswer): Finding[] {
    return bindings.flatMap(({ arn, targetType, port: bound, targets }) => {
      const portName = ports.find(({ name, port }) => bound === name || bound === port)?.name;
      // A group of instances leads to the nodes, which follow the Service at once.
      if (targetType === "instance" || portName === undefined) return [];
      const live = new Set(targets.filter((each) => !each.endsWith(" draining")).map((each) => each.split(" ")[0]));
      const registered = subsets.flatMap((subset) => {
        const port = subset.ports.find(({ name }) => name === portName)?.port;
        // For a moment the Endpoints still list the old pods, all of which are registered.
        return subset.ready.map((endpoint) => {
          const [address, pod = ""] = endpoint.split(" ");
          return pod.startsWith(podPrefix) && live.has(`${address}:${port}`);
        });
      });
      const count = registered.filter(Boolean).length;
      const subject = `Service ${input.service} (TargetGroup ${arn})`;
      return count > 0 && count === registered.length
        ? { reason: VERIFIED, message: `${subject} verified: ${count} endpoints registered` }
        : {
            reason: UNVERIFIED,
            message: `${subject} not verified: ${count}/${registered.length} endpoints registered`,
          };
    });
  }
  const subject = `the pods of Service ${input.service}`;
  const expected = [input.service, view.newest.hash, ports];
  return check(view, { type: TARGETS_CONDITION, subject, handler: ALB_TARGETS, input, expected, judge });
}
