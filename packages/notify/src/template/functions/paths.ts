// Paths with slashes, such as the names of images.
import { define, type Functions } from "./define.ts";

function clean(path: string): string {
  const root = path.startsWith("/") ? "/" : "";
  const names: string[] = [];
  for (const name of path.split("/")) {
    if (name === "" || name === ".") continue;
    if (name === ".." && (root || (names.length > 0 && names.at(-1) !== ".."))) names.pop();
    else names.push(name);
  }
  return root + names.join("/") || ".";
}

const base = define(["string"], (path) => path.split("/").findLast(Boolean) ?? (path === "" ? "." : "/"));
const dir = define(["string"], (path) => clean(path.slice(0, path.lastIndexOf("/") + 1)));
const ext = define(["string"], (path) =>
  path.lastIndexOf(".") > path.lastIndexOf("/") ? path.slice(path.lastIndexOf(".")) : "",
);
const isAbs = define(["string"], (path) => path.startsWith("/"));
const cleaned = define(["string"], clean);

export const PATHS: Functions = {
  base,
  dir,
  ext,
  isAbs,
  clean: cleaned,
  osBase: base,
  osDir: dir,
  osExt: ext,
  osIsAbs: isAbs,
  osClean: cleaned,
};
