// Runs the traffic tests in a network of their own, where pods can have addresses and no request can leave.
// Arguments go to vitest.
import { join } from "node:path";
import { runWithoutNetwork } from "../harness/isolated.ts";
import { binary, PACKAGES } from "../harness/processes.ts";

for (const name of Object.keys(PACKAGES)) await binary(name);
runWithoutNetwork(join(import.meta.dirname, "vitest.config.ts"));
