// Runs the providers against servers of others' making, in a network that no request can leave. Arguments go to vitest.
import { join } from "node:path";
import { runWithoutNetwork } from "../harness/isolated.ts";
import { installServers } from "./servers.ts";

await installServers();
runWithoutNetwork(join(import.meta.dirname, "vitest.config.ts"));
