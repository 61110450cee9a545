import { getSystemErrorMap } from "node:util";

export function fileError(verb: "read" | "write", path: string, error: unknown): Error {
  const { code, errno = 0, message } = error as NodeJS.ErrnoException;
  const cause = code === "EISDIR" ? "it is a folder" : (getSystemErrorMap().get(errno)?.[1] ?? message);
  return new Error(`cannot ${verb} ${path || '""'}: ${cause}`);
}
