// What programs that were written against release 0.1 do with its types. Checked by `npm run typecheck`, and never run.
import { type Exploration, type ExploreOptions, explore } from "rollstate/sim";

declare const options: ExploreOptions;

// A wrapper passes progress on, and answers by itself when there is nothing to search.
export function search(manifests: Parameters<typeof explore>[0]): Exploration {
  if (manifests.length === 0) return { kind: "exhausted", states: 0, transitions: 0 };
  return explore(manifests, { ...options, onProgress: (states) => options.onProgress?.(states) });
}
