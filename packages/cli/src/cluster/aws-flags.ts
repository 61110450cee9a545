// The flags of ALB's verification, under Argo's names.
import type { TargetGroupOptions } from "@rollstate/core/internal";
import { type Command, InvalidArgumentError } from "commander";
import { notEmpty, trueOrFalse } from "./options.ts";

export interface AwsFlags {
  readonly awsVerifyTargetGroup?: boolean;
  /** Its old name. */
  readonly albVerifyWeight?: boolean;
  readonly albTagKeyResourceId?: string;
  readonly awsTargetGroupBindingApiVersion?: string;
}

function groupAndVersion(text: string): string {
  if (/^[a-z\d][a-z\d.-]*\/[a-z\d]+$/.test(text)) return text;
  throw new InvalidArgumentError("Give a group and a version, such as elbv2.k8s.aws/v1beta1.");
}

export function verifyingWithAws(command: Command): Command {
  return command
    .option("--aws-verify-target-group [boolean]", "wait until AWS confirms an ALB's weights and targets", trueOrFalse)
    .option(
      "--alb-tag-key-resource-id <key>",
      "the tag by which a target group names its Service (default: ingress.k8s.aws/resource)",
      notEmpty,
    )
    .option(
      "--aws-target-group-binding-api-version <version>",
      "of TargetGroupBindings (default: elbv2.k8s.aws/v1beta1)",
      groupAndVersion,
    );
}

/** Undefined if nothing is to be verified. */
export function targetGroupOptionsOf(flags: AwsFlags): TargetGroupOptions | undefined {
  if (!(flags.awsVerifyTargetGroup ?? flags.albVerifyWeight)) return undefined;
  return { tagKey: flags.albTagKeyResourceId, bindingApiVersion: flags.awsTargetGroupBindingApiVersion };
}
