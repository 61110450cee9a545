import { connect, runController } from "rollstate/kube";
import { withDeployFreeze } from "./freeze.ts";

const stop = new AbortController();
for (const signal of ["SIGTERM", "SIGINT"]) process.once(signal, () => stop.abort());

const client = await connect();
await runController({
  client,
  signal: stop.signal,
  createReconciler: withDeployFreeze,
  namespaces: process.argv.slice(2),
});
client.close();
