import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileError } from "./error.ts";

/** Makes the folders that lead to it. */
export function writeFile(path: string, content: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  } catch (error) {
    throw fileError("write", path, error);
  }
}
