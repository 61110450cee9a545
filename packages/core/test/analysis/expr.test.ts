import { conditionProblem, evaluateCondition, evaluateTime } from "@rollstate/core/internal";
import { describe, expect, test } from "vitest";

const REPORT = {
  state: "läuft",
  latency: [120, 80.5, 300],
  none: null,
  at: "2031-03-09T23:30:00.25+01:00",
  checks: [
    { name: "queue", up: true, zone: "b", ms: 9 },
    { name: "disk", up: false, zone: "a", ms: 2 },
    { name: "dns", up: true, zone: "b", ms: 4 },
  ],
};
const NOW_MS = Date.parse("2031-03-10T00:00:00Z");
const evaluate = (condition, result = REPORT) => evaluateCondition(condition, result, NOW_MS);

// Each gives the value on the right, as `string` prints it.
const VALUES = {
  numbers: [
    ["9 / 2", "4.5"],
    ["-9 % 4", "-1"],
    ["2 ** 3 ** 2", "512"],
    ["-3 ^ 2", "-9"],
    ["9223372036854775807 + 1", "-9223372036854775808"],
    ["[0xff, 010, 1_0.5e1, 1e6, 0.00001, 1 / 0]", "[255 10 105 1e+06 1e-05 +Inf]"],
    ["[round(-2.5), ceil(1.2), floor(-1.2), abs(-4), int(-2.9), int('+7'), float('1e2')]", "[-3 2 -2 4 -2 7 100]"],
    ["[sum(result.latency), mean([1, 2]), median(result.latency), median(1..4), mean([])]", "[500.5 1.5 120 2.5 0]"],
    ["[max(1, 2.5, 2), min(3, -1), type(sum([1, 2])), type(asFloat(1)), type(asInt(1.5))]", "[2.5 -1 int float int]"],
    ["[isNaN(asFloat('NaN')), isInf(-1 / 0), 0 / 0 < 1, 0 / 0 >= 1, 0 / 0 == 0 / 0]", "[true true false false false]"],
  ],
  "lists, as in Expr 1.17": [
    ["[max(result.latency), min(result.latency), max(1, [2, [7]], 3), min([]), max(5)]", "[300 80.5 7 <nil> 5]"],
    ["[mean(1, [2, [6]]), median(9, [1], 2), mean(4), max([1, 0 / 0]), max([0 / 0, 1])]", "[3 2 4 1 NaN]"],
    ["[sum(result.checks, .ms), sum(1..3, {# * 2}), sum([], #), count([true, false, true])]", "[15 12 0 2]"],
    [
      "[map(sortBy(result.checks, .ms), .name), sortBy(1..3, -#), sortBy(1..3, #, 'desc')]",
      "[[disk dns queue] [3 2 1] [3 2 1]]",
    ],
    [
      "[reverse(1..3), uniq([1, 2, 1.0, 'a', 'a']), concat([1], [[2]]), flatten([1, [2, [3]]])]",
      "[[3 2 1] [1 2 a] [1 [2]] [1 2 3]]",
    ],
  ],
  "what only Expr 1.15 allows": [["let reverse = 'ms'; sortBy(result.checks, reverse)[0].name", "disk"]],
  logic: [
    ["true || 1 / nil > 0", "true"],
    ["[result.latency[9] > 1 || true, result.none > 1 and false]", "[true false]"],
    ["[$env.result.state, $env['result'].latency[0], 'result' in $env, $env?.other]", "[läuft 120 true <nil>]"],
    [
      "[result.state in [1, 2], 'a' in [1, true], first(result.state[0]), len(result) == 5.0]",
      "[false false <nil> true]",
    ],
    ["false ? 1 : true ? 2 : 3", "2"],
    ["false ?: true", "true"],
    ["result.none?.a.b ?? result.absent ?? 7", "7"],
    ["let a = 2; let b = a * a; a + b", "6"],
    ["1 + 1 not in [2]", "false"],
    [
      "[80.5 in result.latency, 2.0 in 1..3, 2.5 in 1..3, 'none' in result, 1 in result.none]",
      "[true true false true false]",
    ],
    ["[[1, 'a'] == [1, 'a'], [1] == [1.0], {a: 1} != {a: 2}, result.state == 5]", "[true false true false]"],
    ["[isNil(result.none), default(result.none, 1) == result]", "[false true]"],
  ],
  strings: [
    ["[len(result.state), indexOf(result.state, 'u'), lastIndexOf('abab', 'b'), result.state[1:3]]", "[6 3 3 ä]"],
    ["upper(result.state + 'ß') + lower('É')", "LÄUFTßé"],
    [String.raw`'\x41\u00e9\101\'\\'`, "AéA'\\"],
    ["[trim('\t a '), trim('xyaxy', 'yx'), trimPrefix('aab', 'a'), trimSuffix('abb', 'b')]", "[a a ab ab]"],
    ["[split('a,b,c', ',', 2), splitAfter('a,b', ','), split('äb', '')]", "[[a b,c] [a, b] [ä b]]"],
    [
      "[replace('aaa', 'a', '$&', 2), replace('ab', '', '-'), repeat('ab', 2), join(['a', 'b'])]",
      "[$&$&a -a-b- abab ab]",
    ],
    [
      String.raw`[result.state matches '^(?i)L\\pLU', 'a\nb' matches '^b', 'ab' not matches '[[:digit:]]']`,
      "[true false true]",
    ],
    ["[toBase64('ä'), fromBase64('w6Q='), fromJSON('{\"b\": [1], \"a\": null}')]", "[w6Q= ä map[a:<nil> b:[1]]]"],
    ["toJSON({b: ['<'], a: {}})", '{\n  "a": {},\n  "b": [\n    "\\u003c"\n  ]\n}'],
  ],
  collections: [
    ["[result.latency[-1], result.latency[1:], result.latency[:-2], result.latency[5:]]", "[300 [80.5 300] [120] []]"],
    ["result.checks | filter(.up) | map({.name + string(#index)}) | join('+')", "queue0+dns1"],
    [
      "[all([], false), any(result.checks, !.up), one(result.checks, .up), none(1..3, # > 3)]",
      "[true true false true]",
    ],
    ["[find(result.checks, .up).name, findLast(result.checks, .up).name, findIndex(1..3, # > 5)]", "[queue dns <nil>]"],
    ["[reduce(1..4, #acc * #), reduce(5..6, #acc + #index, 10), findLastIndex(1..3, # < 3)]", "[24 11 1]"],
    ["let zones = groupBy(result.checks, .zone); [len(zones.b), len(zones.c), zones.c == nil]", "[2 0 true]"],
    ["map(1..2, let outer = #; count(1..3, # > outer))", "[2 1]"],
    ["[sort(result.latency, 'desc'), map(sortBy(result.checks, 'ms'), .name)]", "[[300 120 80.5] [disk dns queue]]"],
    ["[first([]), last(1..3), get(1..3, 7), get(result, 'state'), take(1..5, 2)]", "[<nil> 3 <nil> läuft [1 2]]"],
    [
      "[keys(result.checks[0]), values({a: 1}), toPairs({('a' + 'b'): 1}), fromPairs([[1, 2]])[1]]",
      "[[ms name up zone] [1] [[ab 1]] 2]",
    ],
  ],
  times: [
    ["now() - date(result.at)", "1h29m59.75s"],
    [
      "[duration('90s').Minutes(), duration('1m') * 3, duration('1500us'), duration('-100m').Round(duration('1h'))]",
      "[1.5 3m0s 1.5ms -2h0m0s]",
    ],
    [
      "[date(result.at).Hour(), date(result.at).UTC().Hour(), date(result.at).YearDay(), now().Unix()]",
      "[23 22 68 1930867200]",
    ],
    ["date('2031-01-31').AddDate(0, 1, 0).Format('Mon, _2 Jan 06 3:04PM Z07:00')", "Mon,  3 Mar 31 12:00AM Z"],
    ["date('1.7.2031 12:00', '2.1.2006 15:04', 'Europe/Berlin').UTC()", "2031-07-01 10:00:00 +0000 UTC"],
    ["[now().Weekday(), now().Month().String(), now().Local().Compare(date(result.at))]", "[Monday March 1]"],
    ["date('Sun, 09 Mar 2031 22:00:00 GMT') + duration('2h') == now()", "true"],
  ],
};

describe.each(Object.entries(VALUES))("%s", (_, cases) => {
  test.each(cases)("%s", (expression, printed) => {
    const prints = (text) => evaluate(`string(${expression}) == ${JSON.stringify(text)}`);
    expect([prints(printed), prints(`${printed}?`)]).toEqual([true, false]);
  });
});

test.each([
  ["result.latency > 1", "invalid operation: array > int; take one item of the list, as in result[0] (1:16)"],
  ["true &&\n  result.latency[3] > 1", "index 3 is out of range: the length is 3 (2:17)"],
  ["result.none.deeper == 1", "cannot fetch deeper from nil (1:13)"],
  ["result.none?.list[0] == 1", "cannot fetch int from nil"],
  ["result.state", "expected bool, but got string"],
  ["result == 'DOWN'", "invalid operation: map == string"],
  ["!result.latency[0] > 1", "expected bool, but got float"],
  ["all(result.latency, #)", "expected bool, but got float (1:1)"],
  ["result.latency[0] % 2 == 0", "invalid operation: float % int"],
  ["result[1.5] > 0", "expected int, but got float"],
  ["len(result) == '5'", "invalid operation: int == string"],
  ["string(result.latency[0]) != 120", "invalid operation: string != int"],
  ["asInt(result.latency[0]) in ['120', '80']", "invalid operation: int == string"],
  ["(first(0.9) ?? 0) < 0.05", "expected array, but got float"],
  ["max(result.checks) == 300", "expected a number, but got map"],
  ["5 % 0 == 0", "divide by zero"],
  ["asInt('1.5') == 1", '"1.5" is not an int'],
  ["asFloat('') == 0", '"" is not a float'],
  ["date('2031-02-29') < now()", "invalid date"],
  ["sort([1, 'a']) == []", "cannot sort"],
])("%j fails as it runs: %s", (condition, message) => {
  expect(conditionProblem(condition)).toBeUndefined();
  expect(() => evaluate(condition)).toThrow(message);
});

test.each([
  ["", "unexpected end of expression (1:1)"],
  ["true || resul > 1", "unknown name resul (1:9)"],
  ["true || size(result) > 1", "unknown function size (1:9)"],
  ["len(result, 1) > 1", "too many arguments to call len"],
  ["all(result)", "not enough arguments to call all"],
  ["$env.resul == nil", "unknown name resul"],
  ["$env['resul'] == nil", "unknown name resul"],
  ["# > 1", "no predicate here gives #"],
  ["map(result, all(#, #index > 0)) == []", "no predicate here gives #index"],
  ["let len = 1; true", "cannot redeclare len"],
  ["result ?? 0 > 1", "put parentheses around ??"],
  ["result matches '(?=a)'", "(1:16)"],
  [String.raw`result matches '\d'`, String.raw`invalid escape \d`],
  ["result == 'open", "unclosed string (1:11)"],
  ["true /* open", "unclosed comment"],
  ["result > 5m", "invalid number 5m"],
  ["result > 9223372036854775808", "too large"],
  ["[1, 2", 'expected "," or "]"'],
])("%j is wrong whatever the result: %s", (condition, message) => {
  expect(conditionProblem(condition)).toContain(message);
  expect(() => evaluate(condition)).toThrow(message);
});

test.each([
  ["result => 1", 1, "write >="],
  ["result =< 1", 1, "write <="],
  ["result = 1", 1, "compare with =="],
  ["result > 1 AND result < 2", 1, "write it in lower case"],
  ["result == True", true, "write it in lower case"],
  ["result > 1 & result < 2", 1, "write &&"],
  ["result == “ok”", "ok", "use plain quotes"],
  ["result == null", null, "write nil"],
  ["result != NaN", 1, "use isNaN(x)"],
  ["results[0] > 1", [1], "the measured value is called result"],
  ["isNan(result)", 1, "write isNaN"],
  ["result >= 0.95", [1], "take one item of the list, as in result[0]"],
  ["result == 200", "200", "convert the text with asFloat or asInt"],
  ["0 < result < 1", 1, "join two comparisons with &&"],
])("the error of %j says what to write instead", (condition, result, advice) => {
  expect(() => evaluateCondition(condition, result)).toThrow(`; ${advice} (`);
});

test("no name reaches into JavaScript", () => {
  for (const name of ["constructor", "__proto__", "toString", "valueOf", "hasOwnProperty"]) {
    expect(evaluate(`result.${name} == nil && '${name}' not in result && {${name}: 1}.${name} == 1`)).toBe(true);
    expect(evaluate(`result.${name} == 1`, JSON.parse(`{"${name}": 1}`))).toBe(true);
    for (const use of [name, `${name}()`, `result.latency.${name}`, `now().${name}()`, `now().${name}`]) {
      expect(() => evaluate(`${use} == nil`)).toThrow(/unknown|cannot fetch|no method/);
    }
  }
});

test.each([
  [`${"1 + ".repeat(5000)}1`, "longer than"],
  [`${"(".repeat(5000)}1`, "nested too deeply"],
  [`${"1 + ".repeat(1000)}1`, "nested too deeply"],
  ["string(reduce(1..1000, [#acc], 0))", "nested too deeply"],
  ["len(1..1000000000)", "too much work"],
  ["let n = 1..2000; all(n, all(n, true))", "too much work"],
  ["reduce(1..60, #acc + #acc, 'a')", "too much work"],
  ["let a = reduce(1..60, [#acc, #acc], 0); a == a", "too much work"],
  ["repeat(repeat('a', 100000), 100000)", "too much work"],
  ["let a = repeat('a', 100000); replace(a, 'a', a)", "too much work"],
])("limit %#", (condition, message) => {
  expect(() => evaluate(condition)).toThrow(message);
});

test("a pattern that would backtrack for ever, and a long series, are within the limits", () => {
  expect(evaluate("result matches '^(a+)+$'", `${"a".repeat(5000)}!`)).toBe(false);
  expect(evaluate("all(result, # >= 0 && # < len(result))", [...Array(50_000).keys()])).toBe(true);
});

test("the time is an input", () => {
  expect(evaluateTime('now() - duration("1h")', NOW_MS)).toBe(NOW_MS - 3_600_000);
  expect(() => evaluateTime("1", NOW_MS)).toThrow("expected time.Time");
  expect(() => evaluateCondition("now() > date('2020-01-01')", null)).toThrow("now() needs");
});
