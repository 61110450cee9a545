import { simulate } from "@rollstate/sim";
import { expect, test } from "vitest";
import { readScenario } from "../../src/internal.ts";
import { ROLLOUT, rollout, service, sources, template, yaml } from "./fixtures.ts";

const scenario = (content, files = {}) => readScenario({ path: "story.yaml", content }, sources(files));
const names = ({ plays }) => plays.map((play) => play.scenario.manifests.map(({ metadata }) => metadata.name).sort());

test("a scenario keeps all of its own objects, and the nulls in its events", () => {
  const events = [{ ready: { image: "web:v2", max: null } }];
  const input = scenario(yaml({ manifests: [service("unused"), rollout()], events }));
  expect(names(input)).toEqual([["unused", "web"]]);
  expect(input.plays[0].scenario.events).toEqual(events);
});

test("with paths, it is played on each Rollout, with the objects that its events name", () => {
  const events = [{ delete: { kind: "AnalysisTemplate", name: "named" } }];
  const files = { "a/app.yaml": yaml(rollout(), template("named"), template("unused")), "b/app.yaml": ROLLOUT };
  expect(names(scenario(yaml({ events }), files))).toEqual([["named", "web"], ["web"]]);
});

test("what an event creates gets no stand-in", () => {
  const manifests = [rollout({ stableService: "late", canaryService: "elsewhere" })];
  const input = scenario(yaml({ manifests, events: [{ create: service("late") }] }));
  expect(names(input)).toEqual([["elsewhere", "web"]]);
});

test("a bad event, and a bad manifest inside a scenario, are placed on their lines", () => {
  const text = yaml({ events: [{ deploy: "web:v2" }, { wait: "soon" }], manifests: [rollout({}, { replicas: -1 })] });
  const { diagnostics, plays } = scenario(text);
  expect(diagnostics.map(({ sourceLine }) => sourceLine.trim())).toEqual(["- wait: soon", "replicas: -1"]);
  expect(plays).toEqual([]);
});

test("a misspelt setting is an error, and a field of the user's own is not", () => {
  const { diagnostics, plays } = scenario("about: an outage\npodStartUp: 5m\nevents: []", { "a.yaml": ROLLOUT });
  expect([diagnostics, plays]).toMatchObject([[{ line: 2, remedy: "did you mean podStartup?" }], []]);
});

test("an event that the simulated cluster turns down is placed on its line", () => {
  const [play] = scenario("events:\n  - wait: 1s\n  - delete: {kind: Service, name: none}\n", {
    "a.yaml": ROLLOUT,
  }).plays;
  expect(simulate(play.scenario).problems.map(play.diagnose)).toMatchObject([{ file: "story.yaml", line: 3 }]);
});

test.each(["", "- deploy: web:v2", "event: []", "events: []\n---\nevents: []"])("%j is not a scenario", (text) => {
  expect(scenario(text, { "a.yaml": ROLLOUT })).toMatchObject({ plays: [], diagnostics: [{ severity: "error" }] });
});
