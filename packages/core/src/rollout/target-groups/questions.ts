// What the two verifications ask of a controller's handlers. A handler fetches facts, and the core judges them.

export interface TargetGroupOptions {
  /** The tag by which a target group names its Service. Default: `ingress.k8s.aws/resource`. */
  readonly tagKey?: string | undefined;
  /** Of TargetGroupBindings. Default: `elbv2.k8s.aws/v1beta1`. */
  readonly bindingApiVersion?: string | undefined;
}

export const BINDING_API_VERSION = "elbv2.k8s.aws/v1beta1";

export const WEIGHTS_CONDITION = "TargetGroupWeightsVerified";
export const TARGETS_CONDITION = "TargetGroupTargetsVerified";
export const CHECK_CONDITIONS: readonly string[] = [WEIGHTS_CONDITION, TARGETS_CONDITION];

export const ALB_WEIGHTS = "rollstate/alb-weights";

export interface WeightsQuestion {
  /** The DNS names of load balancers. */
  readonly hostnames: readonly string[];
  readonly tagKey: string;
}

export interface BalancerFacts {
  readonly hostname: string;
  readonly name: string;
  readonly arn: string;
  readonly groups: readonly { readonly name: string; readonly arn: string; readonly tag: string }[];
  /** The target groups of each forward action, over all listeners and rules. */
  readonly forwards: readonly (readonly { readonly arn: string; readonly weight: number }[])[];
}

/** Those that exist. */
export type WeightsAnswer = readonly BalancerFacts[];

export const ALB_TARGETS = "rollstate/alb-targets";

export interface TargetsQuestion {
  readonly service: string;
  readonly bindingApiVersion: string;
}

export interface TargetsAnswer {
  /** The Service's TargetGroupBindings. */
  readonly bindings: readonly {
    readonly arn: string;
    readonly targetType: string;
    /** The number or the name of a port of the Service. */
    readonly port: string;
    /** Each is `address:port state`. */
    readonly targets: readonly string[];
  }[];
  /** The subsets of the Service's Endpoints. */
  readonly subsets: readonly {
    readonly ports: readonly { readonly name: string; readonly port: string }[];
    /** Each is `address pod`. */
    readonly ready: readonly string[];
  }[];
}
