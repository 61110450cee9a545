import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { buildPrivately } from "./build.ts";

const outDir = await buildPrivately({ entry: { cli: "packages/cli/src/main.ts" }, metafile: true });
const { outputs } = JSON.parse(readFileSync(`${outDir}/metafile-esm.json`, "utf8"));

/** The source files and dependencies that are loaded with an entry, before any `import()`. */
function loadedWith(entry) {
  const chunks = new Set(Object.keys(outputs).filter((path) => outputs[path].entryPoint === entry));
  for (const chunk of chunks) {
    for (const { path, kind } of outputs[chunk]?.imports ?? []) if (kind === "import-statement") chunks.add(path);
  }
  return [...chunks].flatMap((chunk) => (outputs[chunk] ? Object.keys(outputs[chunk].inputs) : [chunk]));
}

test("the command line starts without loading the libraries", () => {
  const others = loadedWith("packages/cli/src/main.ts").filter((path) => !/^(packages\/cli\/|node:)/.test(path));
  expect(others.toSorted()).toEqual(["commander", "package.json", "packages/check/src/text.ts"]);
});

test("the controller starts without loading AWS's packages", () => {
  const loaded = loadedWith("packages/cli/src/cluster/controller.ts");
  expect(loaded).toContain("packages/kube/src/calls/aws.ts");
  expect(loaded.filter((path) => /@aws-sdk|@smithy|csv-parse/.test(path))).toEqual([]);
});
