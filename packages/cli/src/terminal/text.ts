// By path, because the package's entry would load the checker and the simulator into every command.
import { plain } from "../../../check/src/text.ts";

export { counted, escapeMarkup, formatDuration, plain, plainJson } from "../../../check/src/text.ts";

export function plainLines(text: string): string {
  return text.split("\n").map(plain).join("\n");
}
