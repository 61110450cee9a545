// A pod in a word, as `kubectl get pods` would put it.
import type { Container, Pod } from "@rollstate/core/internal";
import { MARKS, type Mark } from "./marks.ts";

interface ContainerStatus {
  readonly name: string;
  readonly ready?: boolean;
  readonly started?: boolean;
  readonly restartCount?: number;
  readonly state?: {
    readonly waiting?: { readonly reason?: string };
    readonly terminated?: { readonly reason?: string; readonly exitCode?: number };
  };
}

export interface WholePod extends Pod {
  readonly spec?: { readonly containers?: readonly Container[]; readonly initContainers?: readonly Container[] };
  readonly status?: Pick<NonNullable<Pod["status"]>, "conditions"> & {
    readonly phase?: string;
    readonly reason?: string;
    readonly initContainerStatuses?: readonly ContainerStatus[];
    readonly containerStatuses?: readonly ContainerStatus[];
  };
}

export interface PodState {
  readonly status: string;
  readonly mark: Mark;
  readonly ready: number;
  readonly containers: number;
  readonly restarts: number;
}

const ON_ITS_WAY = /^(Pending|Running|Terminating|ContainerCreating|PodInitializing|Init:\d+\/\d+)$/;

function troubleOf({ state: { waiting, terminated } = {} }: ContainerStatus): string | undefined {
  return waiting?.reason ?? (terminated && (terminated.reason ?? `ExitCode:${terminated.exitCode}`));
}

function statusOf({ metadata, status = {} }: WholePod, sidecars: readonly string[]): string {
  if (metadata.deletionTimestamp) return "Terminating";
  if (status.reason) return status.reason;
  const inits = status.initContainerStatuses ?? [];
  const isPast = ({ name, state, started }: ContainerStatus): boolean =>
    sidecars.includes(name) ? started === true : state?.terminated?.exitCode === 0;
  const blocking = inits.find((each) => !isPast(each));
  if (!blocking) return status.containerStatuses?.map(troubleOf).find(Boolean) ?? status.phase ?? "Pending";
  const trouble = troubleOf(blocking);
  return `Init:${trouble && trouble !== "PodInitializing" ? trouble : `${inits.indexOf(blocking)}/${inits.length}`}`;
}

export function podState(pod: WholePod): PodState {
  const { containers = [], initContainers = [] } = pod.spec ?? {};
  const { conditions = [], initContainerStatuses = [], containerStatuses = [] } = pod.status ?? {};
  const sidecars = initContainers.filter(({ restartPolicy }) => restartPolicy === "Always").map(({ name }) => name);
  const lasting = [...containerStatuses, ...initContainerStatuses.filter(({ name }) => sidecars.includes(name))];
  const isReady = conditions.some(({ type, status }) => type === "Ready" && status === "True");
  const status = statusOf(pod, sidecars);
  const count = containers.length + sidecars.length;
  return {
    status,
    // One that runs and is not ready takes no traffic, and must not look fine.
    mark: status === "Running" && isReady ? MARKS.good : ON_ITS_WAY.test(status) ? MARKS.busy : MARKS.bad,
    ready: isReady ? count : lasting.filter(({ ready }) => ready).length,
    containers: count,
    restarts: [...containerStatuses, ...initContainerStatuses].reduce((sum, each) => sum + (each.restartCount ?? 0), 0),
  };
}
