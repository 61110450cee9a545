import {
  companyAmong,
  type Input,
  inReadingOrder,
  isError,
  type ResolvedApplication,
  readInput,
  readScenario,
  simulatorOptions,
} from "@rollstate/check/internal";
import { parsePauseDuration } from "@rollstate/core/internal";
import { EXIT } from "../exit.ts";
import { loadPlugins } from "../files/modules.ts";
import { assertStdinOnce, readSource, readSources } from "../files/sources.ts";
import type { SimulateFlags } from "./command.ts";
import { htmlPrinter } from "./html.ts";
import { jsonPrinter } from "./json.ts";
import { withNotifications } from "./notifications.ts";
import { advisingReconciler } from "./plugins.ts";
import { type Progress, progressOn } from "./progress.ts";
import { type Outcome, scenarioPlayer, tellStory } from "./simulation.ts";
import { textPrinter } from "./text.ts";

const PRINTERS = { text: textPrinter, json: jsonPrinter, html: htmlPrinter };

interface Plan {
  readonly input: Input;
  /** Run one at a time, so that each can be printed and then forgotten. */
  readonly jobs: readonly { readonly application: ResolvedApplication; run(): Outcome }[];
}

function startupOf(text: string | undefined): string | undefined {
  if (text === undefined) return undefined;
  const ms = parsePauseDuration(text) ?? -1;
  if (ms < 0) throw new Error(`--pod-startup must be a duration such as 30s or 2m, not "${text}"`);
  return /[a-z]$/.test(text) ? text : `${text}s`;
}

async function planOf(paths: readonly string[], flags: SimulateFlags, { onEntry }: Progress): Promise<Plan> {
  if (paths.length === 0 && flags.scenario === undefined) {
    throw new Error("give a file or folder of manifests, - for standard input, or --scenario FILE");
  }
  assertStdinOnce([paths, flags.context ?? [], [flags.scenario]]);
  const podStartup = startupOf(flags.podStartup);
  const sources = await readSources(paths);
  const plugins = await loadPlugins(flags.plugin ?? []);
  const options = { context: await readSources(flags.context ?? []), reconciler: advisingReconciler(plugins) };
  const simulator = { ...simulatorOptions(plugins), onEntry };
  if (flags.scenario !== undefined) {
    const file = await readSource(flags.scenario);
    const input = readScenario(
      file,
      sources.filter(({ path }) => path !== file.path),
      options,
    );
    const played = scenarioPlayer(input.plays, podStartup, simulator);
    return {
      input,
      jobs: input.plays.map((play) => ({ ...play, run: () => played(play) })),
    };
  }
  const { image, abortAtStep, newerRevisionAtStep, podsNeverStart, failAnalysis: failingAnalysis } = flags;
  const story = { image, podStartup, abortAtStep, newerRevisionAtStep, podsNeverStart, failingAnalysis };
  const input = readInput(sources, options);
  const valid = input.applications.filter((application) => application.valid);
  const companyOf = companyAmong(valid, options.reconciler);
  return {
    input,
    jobs: valid.map((application) => ({
      application,
      run: () => tellStory(application, companyOf(application), story, simulator),
    })),
  };
}

/** Leaves out the other Rollouts, and what was said about them alone. */
function narrowed({ input, jobs }: Plan, name: string | undefined): Plan {
  if (name === undefined) return { input, jobs };
  const applications = input.applications.filter((application) => application.name === name);
  if (applications.length === 0 && input.applications.length > 0) {
    const names = new Set(input.applications.map((application) => application.name));
    throw new Error(`no Rollout is named "${name}"; there are ${[...names].join(", ")}`);
  }
  const diagnostics = inReadingOrder([...input.looseDiagnostics, ...applications.flatMap((each) => each.diagnostics)]);
  return { input: { ...input, applications, diagnostics }, jobs: jobs.filter((job) => job.application.name === name) };
}

/** Simulates every valid Rollout, even when another file is bad, and gives the exit code. */
export async function runSimulate(paths: readonly string[], flags: SimulateFlags): Promise<number> {
  const progress = progressOn(process.stderr);
  const { input, jobs } = narrowed(await planOf(paths, flags, progress), flags.rollout);
  const printer = PRINTERS[flags.format](flags);
  let badInput = input.diagnostics.some(isError);
  let broken = false;
  const refused = input.applications.filter((application) => !application.valid);
  printer.diagnostics(input.diagnostics);
  for (const [index, { application, run }] of jobs.entries()) {
    const outcome = progress.during(`${application.name} (${index + 1} of ${jobs.length})`, run);
    if ("refusals" in outcome) {
      printer.diagnostics(outcome.refusals);
      refused.push(application);
      badInput = true;
    } else {
      printer.simulation(withNotifications(outcome, input));
      broken ||= outcome.run.violations.length > 0;
    }
  }
  printer.end(refused);
  if (input.applications.length === 0 && !badInput) {
    const places = [...paths, flags.scenario ?? []].flat().map((path) => (path === "-" ? "standard input" : path));
    throw new Error(`no Rollout found in ${places.join(", ")}`);
  }
  return broken ? EXIT.broken : badInput ? EXIT.badInput : EXIT.ok;
}
