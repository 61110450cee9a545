import { stripVTControlCharacters } from "node:util";

/** The lines of a view, as of a time. */
export type Frame = (nowMs: number) => readonly string[];

/** Goes home and erases from the second cell on: tmux keeps each wholly erased screen in its history. */
const CLEAR = "\x1b[H \x1b[J\r";

/** As many lines as leave the cursor on the screen. One more would scroll the heading away. */
function fitted(lines: readonly string[], { rows, columns }: NodeJS.WriteStream): readonly string[] {
  let left = (rows || Infinity) - 1;
  const heights = lines.map((line) => Math.ceil(stripVTControlCharacters(line).length / (columns || Infinity)) || 1);
  if (heights.reduce((sum, height) => sum + height, 0) <= left) return lines;
  const count = heights.findIndex((height) => {
    left -= height;
    return left < 1;
  });
  return [...lines.slice(0, count), `… and ${lines.length - count} more lines`];
}

/** A terminal shows the latest frame in place. A log gets each frame that differs by more than the passing of time. */
export function screenOn(stream: NodeJS.WriteStream): (frame: Frame) => void {
  const startedMs = Date.now();
  const isLive = stream.isTTY && process.env.TERM !== "dumb";
  let last: string | undefined;
  return (frame) => {
    const lines = isLive ? fitted(frame(Date.now()), stream) : frame(startedMs);
    const shown = `${lines.join("\n")}${stream.columns}`;
    if (shown === last) return;
    if (isLive) {
      // What the terminal held before scrolls up, and is not written over.
      const room = last === undefined ? "\n".repeat(stream.rows || 0) : "";
      stream.write(`${room}${CLEAR}${lines.join("\n")}\n`);
    } else stream.write(`${last === undefined ? "" : "\n"}${frame(Date.now()).join("\n")}\n`);
    last = shown;
  };
}

/** A watch ends when its time is up, or its reader, such as `grep -m1`, has left. */
export function endOfWatch(timeoutSeconds = 0): AbortController {
  const stop = new AbortController();
  const timeUp = new Error(`no answer within ${timeoutSeconds}s from the API server`);
  if (timeoutSeconds > 0) setTimeout(() => stop.abort(timeUp), timeoutSeconds * 1000).unref();
  process.stdout.once("error", () => stop.abort());
  return stop;
}
