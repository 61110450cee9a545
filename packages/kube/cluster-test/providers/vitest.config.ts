import { defineConfig } from "vitest/config";
import cluster from "../vitest.config.ts";

export default defineConfig({ ...cluster, test: { ...cluster.test, root: import.meta.dirname, globalSetup: [] } });
