// A thread that answers each job that it is sent.
import { parentPort, workerData } from "node:worker_threads";
import { type Assessment, assess, type Job } from "@rollstate/check/internal";
import { optionsOf, type Setup } from "./setup.ts";

export type Answer = { readonly states: number } | { readonly assessment: Assessment };

const answer = (message: Answer): void => parentPort?.postMessage(message);
const options = { ...(await optionsOf(workerData as Setup)), onProgress: (states: number) => answer({ states }) };
parentPort?.on("message", (job: Job) => answer({ assessment: assess(job, options) }));
