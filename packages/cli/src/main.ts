#!/usr/bin/env node
import { CommanderError } from "commander";
import { fromKubectl } from "./cluster/words.ts";
import { EXIT } from "./exit.ts";
import { createProgram } from "./program.ts";
import { plain } from "./terminal/text.ts";

// A reader such as `head` may leave early. The command still finishes, so that its exit code stays true.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    if (stream === process.stdout) process.stderr.write(`error: cannot write the output: ${error.message}\n`);
    process.exit(EXIT.badInput);
  });
}

// The exit code is set, and the process left to end, since `process.exit` would cut off output that a pipe has yet to take.
try {
  const program = createProgram();
  await program.parseAsync(fromKubectl(program, process.argv.slice(2)), { from: "user" });
} catch (error) {
  const explained = error instanceof CommanderError;
  if (!explained) process.stderr.write(`error: ${plain(error instanceof Error ? error.message : String(error))}\n`);
  if (process.env.ROLLSTATE_DEBUG) console.error(error);
  process.exitCode = explained && error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
}
