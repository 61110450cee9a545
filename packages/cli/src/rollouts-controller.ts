#!/usr/bin/env node
// The image's entry point. Argo Rollouts' manifests give it the controller's flags and no command.
import { inImage } from "./cluster/image-arguments.ts";

process.argv.splice(2, Infinity, ...inImage(process.argv.slice(2)));
await import("./main.ts");
