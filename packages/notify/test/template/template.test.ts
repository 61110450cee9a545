import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { FUNCTIONS, REFUSED } from "../../src/template/functions/index.ts";
import { compileTemplate, createScope } from "../../src/template/index.ts";

const NOW_MS = Date.parse("2031-03-10T00:00:00Z");
const render = (source, variables = {}) => compileTemplate(source).render(createScope(variables, NOW_MS));

describe("an error says where and why", () => {
  test.each([
    ["a\n  é {{ uper .a }}", 'line 2, column 8: the function "uper" is not defined'],
    ["{{ if .a }}\n{{ range .b }}\n{{ end }}", "line 1, column 1: this if has no {{ end }}"],
    ["{{ .labels.app-name }}", 'line 1, column 15: unexpected "-" after .app: read such a key with index'],
    ["{{ 'text' }}", "line 1, column 4: single quotes hold one character"],
    ["{{ .replicas | upper }}", "line 1, column 16: upper: expected string, but got float64"],
    [
      "{{ if eq .replicas 3 }}{{ end }}",
      "line 1, column 7: eq: cannot compare float64 with int: convert both with int",
    ],
    ["{{ print (index .runs 0) }}", "line 1, column 11: index: there is no item 0 among 0"],
    ['{{ define "a" }}\n{{ len . }}{{ end }}{{ template "a" 1 }}', "line 2, column 4: len: expected a string"],
    ["{{ trunc 3 }}", "line 1, column 4: trunc takes 2 arguments, but got 1"],
  ])("%j", (source, message) => {
    expect(() => render(source, { replicas: 3, runs: [] })).toThrow(message);
  });
});

describe("Sprig", () => {
  test("a function that is left out is refused by name, even where it would never run", () => {
    expect(() => compileTemplate("{{ if false }}{{ uuidv4 }}{{ end }}")).toThrow(
      `Sprig's function "uuidv4" is not supported, because its result is random`,
    );
  });

  test("the manual names every function", () => {
    const manual = readFileSync(new URL("../../../../docs/notification-templates.md", import.meta.url), "utf8");
    const named = new Set(manual.match(/(?<=`)\w+(?=`)/g));
    const isVariant = (name) => /^(must|os[A-Z])/.test(name);
    expect([...FUNCTIONS.keys(), ...REFUSED.keys()].filter((name) => !named.has(name) && !isVariant(name))).toEqual([]);
  });

  test("the clock is the scope's", () => {
    const started = '(toDate "2006-01-02 15:04" "2031-03-09 21:30")';
    expect(render(`{{ ago ${started} }} {{ durationRound ${started} }} {{ date "15:04" "not a time" }}`)).toBe(
      "2h30m0s 2h 00:00",
    );
  });

  test("keys come sorted, and letters beyond ASCII stay whole, where Go gives any order and garbles them", () => {
    expect(
      render('{{ keys .map }} {{ values .map }} {{ nospace "é ß" }} {{ initials "Élan vital" }}', {
        map: { b: 1, a: 2 },
      }),
    ).toBe("[a b] [2 1] éß Év");
  });

  test("`set` lasts for the scope, and never reaches the caller's object", () => {
    const rollout = { labels: { a: "1" } };
    const scope = createScope({ rollout }, NOW_MS);
    compileTemplate('{{ set .rollout.labels "a" "2" }}').render(scope);
    expect([compileTemplate("{{ .rollout.labels.a }}").render(scope), rollout]).toEqual(["2", { labels: { a: "1" } }]);
  });

  test("no name reaches a prototype", () => {
    expect(render("{{ .constructor }} {{ .a.__proto__ }}", { a: {} })).toBe("<no value> <no value>");
    expect(() => render("{{ constructor }}")).toThrow("is not defined");
    expect(() => render("{{ now.constructor }}")).toThrow("has no field");
  });
});

describe("limits", () => {
  test.each([
    ["{{ range 9000000000000 }}{{ end }}", "too much work"],
    ['{{ repeat 9000000000000 "a" }}', "too much work"],
    ["{{ until 9000000000000 }}", "too much work"],
    ['{{ printf "%9000000000000d" 1 }}', "too much work"],
    ['{{ $a := repeat 99999 "a" }}{{ replace "a" $a $a }}', "too much work"],
    ['{{ $a := repeat 9999 "a" }}{{ regexReplaceAll "" $a $a }}', "too much work"],
    ['{{ $a := "a" }}{{ range 99 }}{{ $a = print $a $a }}{{ end }}', "too much work"],
    ["{{ $a := list }}{{ range 99 }}{{ $a = list $a $a }}{{ end }}{{ toJson $a }}", "too much work"],
    ['{{ $a := dict }}{{ set $a "self" $a }}', "nested too deeply"],
    ['{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}', "call each other too deeply"],
    ['{{ $a := repeat 1000 "a" }}{{ range 2000 }}{{ $a }}{{ end }}', "writes more than 1048576 bytes"],
  ])("%s", (source, message) => expect(() => render(source)).toThrow(message));

  test("the source is bounded in length and depth", () => {
    expect(() => compileTemplate("a".repeat(262_145))).toThrow("longer than");
    expect(() => compileTemplate(`{{ ${"(".repeat(9999)} }}`)).toThrow("nested too deeply");
    expect(() => compileTemplate("{{ if 1 }}".repeat(9999))).toThrow("nested too deeply");
  });

  test("the fields of one notification share their budget", () => {
    const [template, scope] = [compileTemplate("{{ len (until 150000) }}"), createScope({}, NOW_MS)];
    expect(template.render(scope)).toBe("150000");
    expect(() => template.render(scope)).toThrow("too much work");
  });

  test("a pattern that would backtrack for ever, and a long list, are within them", () => {
    expect(render('{{ regexFind "(a+)+b|c" .text }}', { text: `${"a".repeat(2000)}c` })).toBe("c");
    const runs = Array.from({ length: 2000 }, (_, index) => ({ name: `run-${index}` }));
    expect(render('{{ range $i, $_ := .runs }}{{ (index $.runs $i).name | printf "%s," }}{{ end }}', { runs })).toMatch(
      /run-1999,$/,
    );
  });
});
