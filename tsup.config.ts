import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineConfig, type Options } from "tsup";

// Checking is left to `npm run typecheck`, since every install from git waits for this build.
const DECLARATIONS = { compilerOptions: { noCheck: true, ignoreDeprecations: "6.0" } };

export const BUILD_OPTIONS: Options = {
  format: "esm",
  target: "node20",
  splitting: true,
  clean: true,
  removeNodeProtocol: false,
  dts: DECLARATIONS,
};

const LIBRARIES = {
  index: "packages/core/src/index.ts",
  sim: "packages/sim/src/index.ts",
  check: "packages/check/src/index.ts",
  kube: "packages/kube/src/index.ts",
};

const core = (path: string): string => fileURLToPath(new URL(`packages/core/${path}`, import.meta.url));

function bundledLicenses(): string {
  const { dependencies } = JSON.parse(readFileSync(core("package.json"), "utf8"));
  const licenseOf = (name: string): string =>
    `${name}\n\n${readFileSync(core(`node_modules/${name}/LICENSE`), "utf8")}`;
  return Object.keys(dependencies).map(licenseOf).join("\n\n");
}

/** `rollstate.js`: the core and all that it imports, for an engine that has nothing but the language. */
export const SCRIPT_OPTIONS: Options = {
  entry: { rollstate: core("src/embed/call.ts") },
  outDir: "embed",
  format: "iife",
  globalName: "rollstate",
  outExtension: () => ({ js: ".js" }),
  platform: "neutral",
  target: "es2022",
  noExternal: [/./],
  inject: [core("src/embed/codecs.ts")],
  publicDir: core("schemas"),
  env: { NODE_ENV: "production" },
  splitting: false,
  minify: true,
  clean: true,
  esbuildOptions(options) {
    options.mainFields = ["module", "main"];
  },
  onSuccess: async () => writeFileSync("embed/LICENSES.txt", bundledLicenses()),
};

const PACKAGE_OPTIONS: Options = {
  ...BUILD_OPTIONS,
  entry: {
    ...LIBRARIES,
    cli: "packages/cli/src/main.ts",
    "rollouts-controller": "packages/cli/src/rollouts-controller.ts",
    "check-worker": "packages/cli/src/check/worker.ts",
    "lease-worker": "packages/kube/src/lease-worker.ts",
  },
  // They take most of the time, and whoever runs only the command has no use for them.
  dts: !process.env.ROLLSTATE_BUILD_WITHOUT_TYPES && { ...DECLARATIONS, entry: LIBRARIES },
};

export default defineConfig([PACKAGE_OPTIONS, SCRIPT_OPTIONS]);
