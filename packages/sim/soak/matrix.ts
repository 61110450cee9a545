// Explores a family of Rollouts to the end, on every core: `node scripts/run.mjs packages/sim/soak/matrix.ts -- FLAGS`.
// docs/explorer.md lists the flags.
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { ALL_DISTURBANCES, type Disturbance } from "../src/explore/moves.ts";
import { type ExploreOptions, explore, formatRun } from "../src/index.ts";
import { searchInFull } from "./exactness.ts";
import { wholeNumber } from "./flags.ts";
import { CASES, type Case } from "./matrix-cases.ts";

interface Plan {
  readonly disturbancesMax: number;
  readonly statesMax: number;
  /** Names of disturbances and of edits. */
  readonly kinds: readonly string[];
  readonly exact: boolean;
}

type Message = { readonly progress: string } | { readonly report: string; readonly passed: boolean };

const EDITS = [...new Set(CASES.flatMap(({ edits }) => Object.keys(edits)))];
const PROGRESS_MS = 10_000;
/** A search makes much garbage that is soon dead, and with Node's default room the collector keeps copying it. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 192, maxOldGenerationSizeMb: 8192 };

function comparison({ manifests }: Case, options: ExploreOptions, states: number): { text: string; agrees: boolean } {
  const { kind, worlds, keys, inexact } = searchInFull(manifests, options);
  const example = inexact[0] ? `\n${JSON.stringify(inexact[0])}` : "";
  return {
    text: `\n  with no shortcut: ${kind}, ${worlds} worlds with ${keys} keys, ${inexact.length} inexact${example}`,
    agrees: kind === "exhausted" && keys === states && inexact.length === 0,
  };
}

function search(one: Case, { kinds, exact, ...bounds }: Plan, send: (message: Message) => void): void {
  const { name, manifests, edits } = one;
  const disturbances = kinds.flatMap((kind) => (EDITS.includes(kind) ? (edits[kind] ?? []) : (kind as Disturbance)));
  const onProgress = (states: number, used?: number): void =>
    send({ progress: `${name} at ${states} states, with ${used} of ${bounds.disturbancesMax} disturbances` });
  const startMs = performance.now();
  const result = explore(manifests, { ...bounds, disturbances, onProgress });
  const seconds = ((performance.now() - startMs) / 1000).toFixed(1);
  let report = `${name}: ${result.kind}, ${result.states} states, ${result.transitions} transitions, ${seconds}s`;
  if (result.kind === "violated")
    report += `\n${formatRun(result.counterexample)}\n${JSON.stringify(result.counterexample.scenario)}`;
  const compared = exact ? comparison(one, { ...bounds, disturbances }, result.states) : { text: "", agrees: true };
  send({ report: report + compared.text, passed: result.kind === "exhausted" && compared.agrees });
}

function refuse(message: string): never {
  console.error(message);
  return process.exit(2);
}

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: {
      disturbances: { type: "string", default: "2" },
      states: { type: "string", default: "10000000" },
      only: { type: "string", default: "" },
      kinds: { type: "string", default: ALL_DISTURBANCES.join() },
      edits: { type: "boolean", default: false },
      exact: { type: "boolean", default: false },
      workers: { type: "string", default: String(availableParallelism()) },
    },
  });
  const plan: Plan = {
    disturbancesMax: wholeNumber("disturbances", values.disturbances, 0),
    statesMax: wholeNumber("states", values.states, 1),
    kinds: [...new Set([...values.kinds.split(","), ...(values.edits ? EDITS : [])])],
    exact: values.exact,
  };
  const known = [...ALL_DISTURBANCES, ...EDITS];
  const unknown = plan.kinds.find((kind) => !known.includes(kind));
  if (unknown !== undefined) refuse(`--kinds: "${unknown}" is none of ${known.join(", ")}`);
  const waiting = CASES.map(({ name }) => name).filter((name) => new RegExp(values.only).test(name));
  const total = waiting.length;
  if (total === 0) refuse(`--only matches none of ${CASES.map(({ name }) => name).join(", ")}`);

  const progress = new Map<Worker, string>();
  let done = 0;
  const show = (): void => console.error([`${done} of ${total} done`, ...progress.values()].join("; "));
  setInterval(show, PROGRESS_MS).unref();
  const drive = (worker: Worker): Promise<unknown> =>
    new Promise((resolve, reject) => {
      const assign = (): void =>
        waiting.length > 0 ? worker.postMessage(waiting.shift()) : resolve(worker.terminate());
      worker.on("error", reject).on("message", (message: Message) => {
        if ("progress" in message) return void progress.set(worker, message.progress);
        console.log(message.report);
        if (!message.passed) process.exitCode = 1;
        progress.delete(worker);
        done += 1;
        assign();
      });
      assign();
    });
  const length = Math.min(total, wholeNumber("workers", values.workers, 1));
  const start = (): Worker =>
    new Worker(new URL(import.meta.url), { workerData: plan, resourceLimits: RESOURCE_LIMITS });
  await Promise.all(Array.from({ length }, () => drive(start())));
  const { user, system } = process.cpuUsage();
  console.log(
    `${total} searches in ${process.uptime().toFixed(0)}s, and ${((user + system) / 1e6).toFixed(0)} CPU seconds`,
  );
}

if (isMainThread) await main();
else
  parentPort?.on("message", (name: string) =>
    search(CASES.find((each) => each.name === name) as Case, workerData as Plan, (message) =>
      parentPort?.postMessage(message),
    ),
  );
