import fc from "fast-check";
import { expect, test } from "vitest";
import { compileTemplate, createScope, jsonOf } from "../../src/template/index.ts";

const MESSAGE = 'metric "errors" failed:\n\tC:\\new\\u0041 it\'s <5% é", "injected": "\\';
const scopeOf = (message) => createScope({ message, names: ["a", 'b"'], labels: { team: 'p"q' } }, 0);
const json = (source, message = MESSAGE) => jsonOf(compileTemplate(source).pieces(scopeOf(message)));
const plain = (source, message = MESSAGE) => compileTemplate(source).render(scopeOf(message));

const WAYS = [
  '{"text": "{{ .message }}"}',
  '{"text": "{{ printf "%s" .message }}"}',
  '{"text": "{{ .message | default "none\\\\n" | toString }}"}',
  '{{ define "m" }}{{ . }}{{ end }}{"text": "{{ template "m" .message }}"}',
  '{"text": "{{ js .message }}"}',
  '{"text": {{ toJson .message }}}',
  '{{ $m := toJson .message }}{"text": "{{ substr 1 (sub (len $m) 1 | int) $m }}"}',
  '{"text": "{{ .message | replace "\\\\" "\\\\\\\\" | replace "\\"" "\\\\\\"" }}"}',
];

test.each(WAYS)("any text arrives as it is: %s", (source) => {
  const text = fc.string({ unit: fc.constantFrom(..."\"\\\n\t\0'nu0,:{} é😀"), minLength: 1 });
  fc.assert(
    fc.property(text, (message) => void expect(JSON.parse(json(source, message))).toEqual({ text: message })),
    { seed: 1, numRuns: 60, examples: [[MESSAGE]] },
  );
});

test.each([
  '{"a": {{ quote .message }}, "b": {{ toPrettyJson .labels }}, "c": {{ len .names }}}',
  '{"text": "{{ .message | toJson | trimPrefix "\\"" | trimSuffix "\\"" }}"}',
  '{"text": "{{ printf "%q" .message | trimPrefix "\\"" | trimSuffix "\\"" }}"}',
  '{"text": "{{ range splitList ":" (toRawJson "a\\"b:c\\n" | trimAll "\\"") }}{{ . }}{{ end }}"}',
  '{"text": "{{ list "a" "b" | join "\\\\n" }}{{ "\\\\t" }}"}',
  '{"a": "1{{ "\\", \\"b\\": \\"" }}2"}',
  '{"text": "said: {{ toJson .message | trimPrefix "\\"" }}}',
])("a template that gave JSON in Go gives the same: %s", (source) => {
  expect(() => JSON.parse(plain(source))).not.toThrow();
  expect(json(source)).toBe(plain(source));
});

test("a value stays inside even where the template escapes only in part, or not well", () => {
  expect(JSON.parse(json('["{{ join "\\\\n" .names }}"]'))).toEqual(['a\nb"']);
  expect(JSON.parse(json('["{{ toJson .labels }}"]'))).toEqual(['{"team":"p\\"q"}']);
  expect(JSON.parse(json('["\\{{ .message }}"]', '", "b'))).toEqual(['\\", "b']);
  expect(JSON.parse(json('[{{ toJson .message }}, "\\"{{ .message }}"]'))).toEqual([MESSAGE, `"${MESSAGE}`]);
});

test("pieces tell the template's own text and markup from values", () => {
  const source =
    '<b>{{ .message }}{{ "<i>" }}{{ $m := printf "<%s>" "x" }}{{ $m }}{{ html .message }}{{ print "a&" .message }}';
  const pieces = compileTemplate(source).pieces(scopeOf("<é"));
  expect(pieces.map(({ text, isValue, isMarkup }) => [text, isValue, isMarkup])).toEqual([
    ["<b>", false, false],
    ["<é", true, false],
    ["<i>", false, true],
    ["<x>", true, true],
    ["&lt;é", true, true],
    ["a&<é", true, false],
  ]);
});

test.each([
  ['[{"a": "{{ .a }}",}]', true],
  ['[{"a": {{ .a }} "b": {{ toJson .b }}}]', true],
  ['[{{ range .a }}{"a": 1}{{ end }}', true],
  ['[{{ if .a }}{"a": 1},{{ else }}{"b": 1}{{ end }}]', false],
  ['[{"a": 1}{{ $comma := "," }}{{ $comma }}{"b": 1}]', false],
  ['{ {{ printf "%q: 1" .a }} }', false],
  ['{{ define "a" }}]{{ end }}[{{ template "a" }}', false],
  ["{{ if .a }}[{{ end }}", false],
  [`[${"{{ if .a }} {{ end }}".repeat(99)}`, false],
])("a template is never JSON only if no way through it can be (%#)", (source, isNever) => {
  expect(compileTemplate(source).isNeverJson()).toBe(isNever);
});
