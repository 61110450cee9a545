import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (path: string): string => fileURLToPath(new URL(`packages/${path}`, import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^@rollstate\/(\w+)\/(\w+)$/, replacement: source("$1/src/$2.ts") },
      { find: /^(?:@rollstate|rollstate)\/(\w+)$/, replacement: source("$1/src/index.ts") },
      { find: /^rollstate$/, replacement: source("core/src/index.ts") },
    ],
  },
  test: {
    projects: [
      // Loading the source takes longer than most files' tests, and these packages keep no state between calls.
      {
        extends: true,
        test: { name: "pure", include: ["packages/{core,notify,sim,check}/test/**/*.test.ts"], isolate: false },
      },
      {
        extends: true,
        test: { name: "rest", include: ["packages/{kube,cli}/test/**/*.test.ts", "examples/**/*.test.ts"] },
      },
    ],
    maxWorkers: "100%",
    // Spares a second run the transforms.
    experimental: { fsModuleCache: true },
    testTimeout: 120_000,
  },
});
