// The files in surface/ are what programs may rely on. A line may be added there, but never changed or removed so that
// a program breaks. `vitest run surface -u` writes them.
import { fileURLToPath } from "node:url";
import { ANNOTATIONS, LABELS } from "@rollstate/core/internal";
import { builtInInvariants } from "@rollstate/sim";
import ts from "typescript";
import { expect, test } from "vitest";
import { ALL_DISTURBANCES } from "../../sim/src/explore/moves.ts";
import { VERB_NAMES } from "../../sim/src/scenario/scenario.ts";

const LIBRARIES = ["core", "sim", "check", "kube"];
const pathOf = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
const entryOf = (library) => pathOf(`packages/${library}/src/index.ts`);

const { config } = ts.readConfigFile(pathOf("tsconfig.base.json"), ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent({ ...config, files: [] }, ts.sys, pathOf(""));
const host = ts.createCompilerHost(options);
// Only declarations are read, so nothing but our own source needs to be loaded.
const fileExists = (file) => !file.includes("node_modules") && host.fileExists(file);
const program = ts.createProgram(
  LIBRARIES.map(entryOf),
  { ...options, noLib: true, types: [] },
  { ...host, fileExists },
);
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true });

const resolved = (symbol) => (symbol?.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
const exportsOf = (library) =>
  checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entryOf(library))));
const isImplementation = (node) => node === node.parent.body || node === node.parent.initializer;
const isType = (node) => ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);

function signatureOf(declaration) {
  const strip = (context) => {
    const visit = (node) => {
      if (node === declaration || !isImplementation(node)) return ts.visitEachChild(node, visit, context);
      return ts.isBlock(node) ? ts.factory.createBlock([]) : ts.factory.createIdentifier("_");
    };
    return visit;
  };
  const [bare] = ts.transform(declaration, [strip]).transformed;
  return printer.printNode(ts.EmitHint.Unspecified, bare, declaration.getSourceFile()).replace(/^export /, "");
}

function typesNamedBy(node) {
  const name = ts.isTypeReferenceNode(node) ? node.typeName : ts.isExpressionWithTypeArguments(node) && node.expression;
  const found = (name && resolved(checker.getSymbolAtLocation(name))?.declarations?.filter(isType)) || [];
  ts.forEachChild(node, (child) => void (isImplementation(child) || found.push(...typesNamedBy(child))));
  return found;
}

const exported = new Set(LIBRARIES.flatMap(exportsOf).flatMap((symbol) => resolved(symbol).declarations));

test.each(LIBRARIES)("the public surface of %s is as released", async (library) => {
  const symbols = exportsOf(library).toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const own = symbols.flatMap((symbol) => resolved(symbol).declarations);
  const reached = new Set(own);
  for (const declaration of reached) {
    for (const type of typesNamedBy(declaration)) if (!exported.has(type)) reached.add(type);
  }
  const unnamed = [...reached].slice(own.length).map(signatureOf).sort();
  const lines = [
    `// ${symbols.map(({ name }) => name).join("\n// ")}`,
    ...own.map(signatureOf),
    "// Not exported, but part of what is:",
    ...unnamed,
  ];
  await expect(`${lines.join("\n")}\n`).toMatchFileSnapshot(`surface/${library}.txt`);
});

test("the names that users store are as released", async () => {
  const names = {
    invariants: builtInInvariants.map(({ id }) => id),
    disturbances: ALL_DISTURBANCES,
    "scenario events": VERB_NAMES,
    "labels and annotations": [...Object.values(LABELS), ...Object.values(ANNOTATIONS)],
  };
  const text = Object.entries(names).map(([title, list]) => `// ${title}\n${list.toSorted().join("\n")}\n`);
  await expect(text.join("")).toMatchFileSnapshot("surface/stored.txt");
});
