// go-answers.json holds what Go 1.26's text/template gave for our templates, with Sprig 3.3.0 and the other versions in
// Argo Rollouts 1.9.1. A Go program ran each with TZ=UTC on a fresh copy of the variables, in which `int64` held
// int64s, `secrets` bytes and `time` Argo's two functions, with the clock fixed at `now`. It kept the text, or else
// whether parsing or executing had failed.
import { describe, expect, test } from "vitest";
import { compileTemplate, createScope, TemplateError } from "../../src/template/index.ts";
import { answers, now, variables } from "./go-answers.json";

const int64 = Object.fromEntries(Object.entries(variables.int64).map(([key, value]) => [key, BigInt(value)]));

function answerTo(source) {
  let stage = "compile";
  try {
    const template = compileTemplate(source);
    stage = "render";
    return template.render(createScope({ ...variables, int64 }, Date.parse(now)));
  } catch (error) {
    if (error instanceof TemplateError) return { fails: stage };
    throw error;
  }
}

describe("templates give what Go gives", () => {
  test.each(Object.entries(answers))("%s", (_, rows) => {
    expect(rows.map(([source]) => [source, answerTo(source)])).toEqual(rows);
  });
});
