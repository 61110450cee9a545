import { on } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { type Assessment, type AssessOptions, assess, type Job } from "@rollstate/check/internal";
import { progressOn } from "./progress.ts";
import type { Setup } from "./setup.ts";
import type { Answer } from "./worker.ts";

/** A thread takes as long to start and warm up as this many jobs take, unless they are searches. */
const JOBS_PER_THREAD_MIN = 25;
/** Each has a heap of its own, and CI runners often have more cores than memory. */
const THREADS_MAX = 4;

/** The assessments, in the order of the jobs, however many threads there are. */
export async function assessAll(
  jobs: readonly Job[],
  setup: Setup,
  options: AssessOptions,
  threadsMax = Math.min(availableParallelism(), THREADS_MAX),
): Promise<Assessment[]> {
  const assessments: Assessment[] = [];
  const progress = progressOn(process.stderr, jobs.length);
  const queue = jobs.entries();
  const work = async (worker: Worker): Promise<void> => {
    const answers = on(worker, "message") as AsyncIterableIterator<[Answer]>;
    for (const [index, job] of queue) {
      worker.postMessage(job);
      while (!assessments[index]) {
        const [answer]: [Answer] = (await answers.next()).value;
        if ("states" in answer) progress.searching(job.name, answer.states);
        else assessments[index] = answer.assessment;
      }
      progress.finishedOne();
    }
  };
  const threads = Math.min(threadsMax, Math.floor(jobs.length / (setup.exhaustive ? 1 : JOBS_PER_THREAD_MIN)));
  const start = (): Worker => new Worker(new URL("check-worker.js", import.meta.url), { workerData: setup });
  const workers = threads > 1 ? Array.from({ length: threads }, start) : [];
  try {
    await Promise.all(workers.map(work));
    for (const [index, job] of queue) {
      assessments[index] = assess(job, { ...options, onProgress: (states) => progress.searching(job.name, states) });
      progress.finishedOne();
    }
    return assessments;
  } finally {
    progress.clear();
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}
