// What a simulated run would send, if Argo's notification ConfigMap is among the manifests.
import { type Input, notifiersAmong, sceneOf } from "@rollstate/check/internal";
import { isKind, KINDS, refOf } from "@rollstate/core/internal";
import { CONFIG_MAP_NAME, type Content, type KeyProblem, rehearse, subscribingAnnotations } from "@rollstate/notify";
import type { TraceEntry } from "@rollstate/sim";
import type { Paint } from "../terminal/style.ts";
import { counted, formatDuration } from "../terminal/text.ts";
import { originMs } from "../timeline/rows.ts";
import type { Simulation } from "./simulation.ts";

export interface Notification {
  /** Since the timeline began. */
  readonly atMs: number;
  readonly trigger: string;
  readonly service: string;
  readonly recipient: string;
  /** Only if it is about an Experiment or an AnalysisRun, as `Kind/name`. */
  readonly about?: string;
  /** One of these two. */
  readonly content?: Content;
  readonly error?: string;
}

const noteOn = ({ key, message }: KeyProblem): string => `notifications: ${key}: ${message}`;

export function withNotifications(simulation: Simulation, input: Input): Simulation {
  const { application, run, entries, startMs, notes } = simulation;
  const { object } = application.rollout;
  const notifiers = notifiersAmong([...input.manifests, ...input.context])(application);
  const configurations = notifiers.all.map(({ configuration }) => configuration);
  if (configurations.length === 0) {
    const note = `its notifications are not shown, as the ConfigMap ${CONFIG_MAP_NAME} is not among the manifests`;
    // An object of that name is meant to be it, and has a slip in its kind.
    const isMeant = [...input.manifests, ...input.context].some(
      ({ object }) => object.metadata.name === CONFIG_MAP_NAME,
    );
    return isMeant || subscribingAnnotations(object).length > 0
      ? { ...simulation, notes: [...notes, note] }
      : simulation;
  }
  // What was sent before the timeline began decides what a trigger on state sends in it.
  const hidden = Math.max(0, run.trace.indexOf(entries[0] as TraceEntry));
  const all = [...run.trace.slice(0, hidden), ...entries];
  const ref = { ...refOf(object), namespace: application.namespace };
  const epochMs = originMs(simulation) - startMs;
  const scenes = all.map((entry) => sceneOf(entry, epochMs));
  const { messages, problems } = rehearse(ref, scenes, configurations);
  const notifications = messages
    .filter(({ scene }) => scene >= hidden)
    .map(({ scene, about, route: { trigger, service, recipient }, result }) => ({
      atMs: (all[scene]?.atMs ?? 0) - startMs,
      trigger,
      service,
      recipient,
      ...(!isKind(about, KINDS.rollout) && { about: `${about.kind}/${about.name}` }),
      ...result,
    }));
  const broken = configurations.flatMap((configuration) => configuration.problems);
  const isNews = ({ message }: KeyProblem): boolean => !broken.some(({ key }) => message.startsWith(`${key}: `));
  return { ...simulation, notifications, notes: [...notes, ...[...broken, ...problems.filter(isNews)].map(noteOn)] };
}

/** A line for each, with its text, and with `verbose` every field. */
export function notificationLines({ notifications }: Simulation, paint: Paint, verbose: boolean | undefined): string[] {
  if (!notifications) return [];
  const rows = notifications.map(({ atMs, trigger, service, recipient }) => [
    formatDuration(atMs),
    trigger,
    recipient ? `${service}:${recipient}` : service,
  ]);
  const widths = [0, 1, 2].map((column) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  const lines = notifications.flatMap(({ content, error, about }, index) => {
    const cells = (rows[index] ?? []).map((text, column) => text[column ? "padEnd" : "padStart"](widths[column] ?? 0));
    const fields = Object.entries(content ?? {})
      .map(([field, text]) => [field, text.replace(/\s+/g, " ").trim()] as const)
      .filter(([, text]) => text !== "");
    const gist = (fields.find(([field]) => field === "body") ?? fields[0])?.[1] ?? "";
    const text = error ? paint("red", `cannot be sent: ${error}`) : paint("none", gist);
    const details = verbose ? fields.map(([field, value]) => paint("dim", `      ${field}: ${value}`)) : [];
    return [`  ${paint("none", cells.join("  "))}  ${text}${about ? paint("dim", `  (${about})`) : ""}`, ...details];
  });
  return ["", paint("bold", counted(notifications.length, "notification")), ...lines];
}
