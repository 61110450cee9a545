// Runs the TypeScript in the README and the docs. A `text` block right after one is what it must print.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import * as sim from "@rollstate/sim";
import { afterAll, expect, test, vi } from "vitest";
import { parseAllDocuments } from "yaml";

const pages = [
  "README.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const blocks = pages.flatMap((page) =>
  [...readFileSync(page, "utf8").matchAll(/^```ts\n(.*?)^```\n(?:\n```text\n(.*?)^```)?/gms)].map(
    ([, code, output], index) => ({ page, index, code, output }),
  ),
);

const folder = mkdtempSync(join(tmpdir(), "rollstate-docs-"));
afterAll(() => rmSync(folder, { recursive: true }));

test.each(blocks.filter(({ code }) => !code.includes("rollstate/kube")))(
  "$page, block $index, runs",
  async ({ page, index, code, output }) => {
    // What the text around a block takes for granted.
    const manifests = parseAllDocuments(readFileSync("examples/analysis/rollout.yaml", "utf8")).map((document) =>
      document.toJS(),
    );
    const printed = [];
    vi.stubGlobal("manifests", manifests);
    vi.stubGlobal("explore", (objects, options) => sim.explore(objects, { ...options, statesMax: 500 }));
    vi.stubGlobal("expect", expect);
    vi.spyOn(console, "log").mockImplementation((...words) => printed.push(`${words.join(" ")}\n`));
    const file = join(folder, `${page.replaceAll("/", "-")}-${index}.ts`);
    writeFileSync(
      file,
      code.replace(
        /^(.*); \/\/ throws: (.*)$/gm,
        (_, call, message) => `expect(() => ${call}).toThrow(${JSON.stringify(message)});`,
      ),
    );

    await expect(import(file)).resolves.toBeDefined();
    if (output !== undefined) expect(printed.join("")).toBe(output);
    vi.restoreAllMocks();
  },
);

/** As GitHub makes them. */
function anchorsOf(page) {
  const prose = readFileSync(page, "utf8").replace(/^```.*?^```/gms, "");
  return [...prose.matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

const linksOf = (page) =>
  [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].map(([, file, anchor]) => ({
    file: file ? join(dirname(page), file) : page,
    anchor,
  }));

const examples = readdirSync("examples")
  .map((name) => `examples/${name}/README.md`)
  .filter(existsSync);

test.each([...pages, ...examples])("%s links only to files and headings that exist", (page) => {
  const isBroken = ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  expect(linksOf(page).filter(isBroken)).toEqual([]);
});

test("the README links to every page", () => {
  const linked = ["README.md", ...linksOf("README.md").map(({ file }) => file)];
  expect(pages.filter((page) => !linked.includes(page))).toEqual([]);
});
