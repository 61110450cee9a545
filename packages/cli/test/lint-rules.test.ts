import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";

const PURE = ["core", "notify", "sim", "check"];
const IMPURE = {
  "node-import": 'export { readFileSync } from "node:fs";',
  "bare-node-import": 'export { readFileSync } from "fs";',
  "dynamic-node-import": 'export const fs = import("node:fs");',
  clock: "export const now = Date.now();",
  "clock-reference": "export const now = Date.now;",
  "new-date": "export const now = new Date();",
  "date-call": "export const now = Date();",
  "performance-clock": "export const now = performance.now();",
  randomness: "export const luck = Math.random();",
  "global-state": "export const state = globalThis;",
  "module-state": "let count = 0;\nexport const next = () => count++;",
};
const ALLOWED_IMPORTS = {
  core: [],
  notify: ["core"],
  sim: ["core"],
  check: ["core", "notify", "sim"],
  kube: ["core", "notify"],
  cli: ["core", "notify", "sim", "check", "kube"],
};
const PACKAGES = Object.keys(ALLOWED_IMPORTS);

const cases = [
  ...PACKAGES.flatMap((from) =>
    Object.entries(IMPURE).map(([name, code]) => ({ from, name, code, refused: PURE.includes(from) })),
  ),
  ...PACKAGES.map((from) => ({
    from,
    name: "time-as-input",
    code: "export function at(ms: number): Date {\n  let total = ms;\n  total += 1;\n  return new Date(total);\n}",
    refused: false,
  })),
  ...PACKAGES.flatMap((from) =>
    PACKAGES.filter((to) => to !== from).flatMap((to) => {
      const refused = !ALLOWED_IMPORTS[from].includes(to);
      return [
        { from, name: `imports-${to}`, code: `export { x } from "@rollstate/${to}";`, refused },
        { from, name: `reaches-into-${to}`, code: `export { x } from "../../${to}/src/index.ts";`, refused: true },
        {
          from,
          name: `loads-${to}`,
          code: `export const x = import("../../../packages/${to}/src/a/b.ts");`,
          refused: true,
        },
      ];
    }),
  ),
  ...PACKAGES.flatMap((from) => [
    { from, name: "circle-a", code: 'import { b } from "./circle-b.ts";\nexport const a = () => b;', refused: true },
    { from, name: "circle-b", code: 'export { c as b } from "./circle-c.ts";', refused: true },
    { from, name: "circle-c", code: 'import { a } from "./circle-a.ts";\nexport const c = () => a;', refused: true },
    { from, name: "types-a", code: 'import type { B } from "./types-b.ts";\nexport const a: B = 1;', refused: false },
    { from, name: "types-b", code: 'export { a } from "./types-a.ts";\nexport type B = number;', refused: false },
  ]),
];

const root = mkdtempSync(join(tmpdir(), "rollstate-lint-"));
let report = "";

beforeAll(() => {
  for (const path of ["biome.json", ".gitignore", ".ci/purity.grit"]) cpSync(path, join(root, path));
  for (const { from, name, code } of cases) {
    mkdirSync(join(root, "packages", from, "src"), { recursive: true });
    writeFileSync(join(root, "packages", from, "src", `${name}.ts`), `${code}\n`);
  }
  const flags = ["lint", "--reporter=github", "--diagnostic-level=error", "--max-diagnostics=none"];
  report = spawnSync(resolve("node_modules/.bin/biome"), flags, { cwd: root, encoding: "utf8" }).stdout;
});

afterAll(() => rmSync(root, { recursive: true }));

test("the linter refuses impurity, circles, and imports by path or away from the core, and nothing else", () => {
  const pathOf = ({ from, name }) => `packages/${from}/src/${name}.ts`;
  expect(cases.map(pathOf).filter((path) => report.includes(path))).toEqual(
    cases.filter(({ refused }) => refused).map(pathOf),
  );
});
