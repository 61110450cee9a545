// Holds simulated runs to the declared transitions, and the diagrams to both. `vitest run machines --update=true` redraws them.
import { readFileSync } from "node:fs";
import { MACHINES } from "@rollstate/core/internal";
import { scenarioArbitrary } from "@rollstate/sim";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DECLARED, declaredFor, transitionName } from "../../../sim/src/coverage/machines.ts";
import { tallied } from "../../../sim/src/scenario/simulate.ts";
import { PLUGINS, STORIES } from "./machine-stories.ts";

const PAGE = new URL("../../../../docs/states.md", import.meta.url);

function changesIn(scenario) {
  const { run, findings } = tallied(scenario, { plugins: PLUGINS, invariants: [] });
  expect(run.violations).toEqual([]);
  return findings().changes;
}

const undeclared = (changes) => changes.filter((change) => declaredFor(change).length === 0).map(transitionName);

describe("the declared transitions", () => {
  const inStories = STORIES.flatMap(([manifests, ...events]) => changesIn({ manifests, events, podStartup: "2s" }));

  test("are each taken by some story", () => {
    const taken = new Set(inStories.flatMap(declaredFor));
    expect(DECLARED.filter((each) => !taken.has(each)).map(transitionName)).toEqual([]);
  });

  test("are all that the stories take", () => {
    expect(undeclared(inStories)).toEqual([]);
  });

  test("are all that random faulted runs take", () => {
    const scenarios = fc.sample(scenarioArbitrary({}), { seed: 14, numRuns: 60 });
    expect(undeclared(scenarios.flatMap(changesIn))).toEqual([]);
  });
});

test("the documented diagrams are drawn from them", async () => {
  const node = (state) => ({ none: "[*]", any: "any_state" })[state] ?? state.replaceAll("-", "_");
  const page = readFileSync(PAGE, "utf8").replace(/(%% generated: (\w+)\n)[^`]*/g, (_, heading, machine) => {
    const lines = MACHINES[machine].map(([from, to, cause]) => `  ${node(from)} --> ${node(to)}: ${cause}\n`);
    return `${heading}stateDiagram-v2\n${lines.join("")}`;
  });
  expect(page.match(/%% generated/g)).toHaveLength(Object.keys(MACHINES).length);
  await expect(page).toMatchFileSnapshot(PAGE.pathname);
});
