// Each operator, function and method on both sides of its edge. A condition decides a release, so none may be nearly right.
import { evaluateCondition } from "@rollstate/core";
import { describe, expect, test } from "vitest";

const RESULT = { one: 1, text: "a", list: [1, 2], none: null };
const evaluate = (condition) => evaluateCondition(condition, RESULT, Date.parse("2031-03-10T14:35:20Z"));

// Each gives the value on the right, as `string` prints it.
const VALUES = {
  ordering: [
    ["[1 < 2, 2 < 2, 3 < 2, 1 <= 2, 2 <= 2, 3 <= 2]", "[true false false true true false]"],
    ["[1 > 2, 2 > 2, 3 > 2, 1 >= 2, 2 >= 2, 3 >= 2]", "[false false true false true true]"],
    [
      "['a' < 'b', 'b' < 'a', duration('1m') < duration('61s'), duration('1m') < duration('60s')]",
      "[true false true false]",
    ],
    ["[9007199254740993 > 9007199254740992, 9007199254740993 == 9007199254740992]", "[true false]"],
  ],
  equality: [
    ["[{a: 1, b: 2} == {b: 2, a: 1}, {a: 1, b: 2} == {a: 1, b: 3}, {a: 1} == {a: 1, b: 2}]", "[true false false]"],
    [
      "[[1] == [1, 2], [[1]] == [{a: 1}], [{a: 1}] == [[1]], result.none == result.one, result.one == result.none]",
      "[false false false false false]",
    ],
    [
      "[0 in 1..3, 1 in 1..3, 3 in 1..3, 4 in 1..3, result.text in 1..3, 2 in 1..9000000000]",
      "[false true true false false true]",
    ],
    ["[1..2 == 1..2, 2 in (nil ?? [2])]", "[true true]"],
  ],
  logic: [
    [
      "[false or true, true or false, false or false, true and false, result.one == 1 and true]",
      "[true true false false true]",
    ],
  ],
  arithmetic: [
    [
      "[5 - 3, 5.5 - 3, 1.5 * 4, 1.5 + 1, +2, -(2.5), type(-2), 2 ^ 3 ^ 2, 1 ** (0 / 0), (-1) ** (1 / 0), (-1) ** 3]",
      "[2 2.5 6 2.5 2 -2.5 int 512 1 1 -1]",
    ],
    ["[abs(4), abs(-4.5), isInf(1), median([3, 1, 2]), median([0 / 0, 1, 2]), max(nil, 1)]", "[4 4.5 false 2 1 1]"],
    [
      "[int('42'), float('12.25'), float('-3.'), float('.25'), float('1e-10'), float('+7')]",
      "[42 12.25 -3 0.25 1e-10 7]",
    ],
    ["[float('Inf'), float('-infinity'), 0 / 0, 1e-10, 0.0001, 0xa1]", "[+Inf -Inf NaN 1e-10 0.0001 161]"],
  ],
  text: [
    [
      "['abc' startsWith 'a', 'abc' startsWith 'c', 'abc' endsWith 'c', 'abc' endsWith 'a', 'abc' contains 'b', 'abc' contains 'd']",
      "[true false true false true false]",
    ],
    [
      "[hasPrefix('abc', 'a'), hasPrefix('abc', 'c'), hasSuffix('abc', 'c'), hasSuffix('abc', 'a')]",
      "[true false true false]",
    ],
    [
      "[len(split('a,b', ',', 0)), len(split('a,b', ',', 5)), replace('aa', 'a', 'b', 0), len(repeat('a', 0)), fromBase64('YWJj')]",
      "[0 2 aa 0 abc]",
    ],
    [
      "toJSON([1, 1.5, true, nil, duration('1s'), now()])",
      '[\n  1,\n  1.5,\n  true,\n  null,\n  1000000000,\n  "2031-03-10T14:35:20Z"\n]',
    ],
  ],
  collections: [
    ["[any(1..3, # > 2), any(1..3, # > 3), all(1..3, # > 1), none(1..3, # > 2)]", "[true false false false]"],
    ["[one(1..3, # > 2), one(1..3, # > 1), one(1..3, # > 3), findIndex(1..3, # > 0)]", "[true false false 0]"],
    [
      "[take(1..3, 0), get(result, 'absent'), sort(['b', 'a']), [1, 2,], {'a b': 1, 2: 3}]",
      "[[] <nil> [a b] [1 2] map[2:3 a b:1]]",
    ],
    ["[type(now()), type(duration('1s'))]", "[time.Time time.Duration]"],
  ],
  durations: [
    [
      "let d = duration('90m'); [d.Hours(), d.Seconds(), d.Milliseconds(), d.Microseconds(), d.Nanoseconds()]",
      "[1.5 5400 5400000 5400000000 5400000000000]",
    ],
    [
      "[duration('-5s').Abs(), duration('5s').Abs(), duration('1m') + duration('5s'), duration('1m') - duration('5s'), duration('2ns') * 1.5]",
      "[5s 5s 1m5s 55s 3]",
    ],
    [
      "[duration('90s').Round(duration('1m')), duration('-90s').Round(duration('1m')), duration('-90s').Truncate(duration('1m')), duration('7s').Round(duration('0'))]",
      "[2m0s -2m0s -1m0s 7s]",
    ],
    [
      "[duration('0'), duration('999ns'), duration('1us'), duration('1ms'), duration('1s').String()]",
      "[0s 999ns 1µs 1ms 1s]",
    ],
  ],
  times: [
    [
      "map([now() - duration('1s'), now(), duration('1s') + now()], [#.Before(now()), #.Equal(now()), #.After(now())])",
      "[[true false false] [false true false] [false false true]]",
    ],
    [
      "[now().Truncate(duration('1h')).Format('15:04'), now().Round(duration('1h')).Format('15:04'), now().IsZero(), date('0001-01-01').IsZero()]",
      "[14:00 15:00 false true]",
    ],
    ["now().AddDate(1, 0, 2).String()", "2032-03-12 14:35:20 +0000 UTC"],
    ["[date('2031-03-10T09:05:20-05:30') == now(), date('2031-03-10T14:35:20Z') == now()]", "[true true]"],
    ["date('2031-03-10T09:05:20.25-05:30').Format('03:04:05.000 PM Z07:00')", "09:05:20.250 AM -05:30"],
    ["[now().Format('3PM 03 -0700 05.999'), date('2031-03-10 12:00:00').Format('3PM')]", "[2PM 02 +0000 20 12PM]"],
    ["map(['12:30AM', '12:30PM', '1:30PM'], date(#, '3:04PM').Hour())", "[0 12 13]"],
    ["map(['68', '69'], date(#, '06').Year())", "[2068 1969]"],
    ["date('14:35 UTC', '15:04 MST', 'Europe/Berlin').UTC().Hour()", "14"],
    [
      "[date('9000-01-01') - now() > duration('2562047h'), now() - date('9000-01-01') < duration('-2562047h')]",
      "[true true]",
    ],
  ],
};

describe.each(Object.entries(VALUES))("%s", (_, cases) => {
  test.each(cases)("%s", (expression, printed) => {
    const prints = (text) => evaluate(`string(${expression}) == ${JSON.stringify(text)}`);
    expect([prints(printed), prints(`${printed}?`)]).toEqual([true, false]);
  });
});

// A value that does not fit must be an Error. Converted in silence, it could pass a bad release.
test.each([
  ...["result.text < 1", "1 < result.text", "now() < 1", "duration('1s') < 1", "1 < duration('1s')"].map((each) => [
    each,
    "invalid operation",
  ]),
  ...[
    "result.text + 1",
    "1 + result.text",
    "result.text * 2",
    "2 - result.text",
    "now() - 1",
    "1 - now()",
    "1 + duration('1s')",
    "3 % result.one",
  ].map((each) => [each, "invalid operation"]),
  ...["result.one contains 'a'", "'1' contains result.one", "1 in result.one"].map((each) => [
    each,
    "invalid operation",
  ]),
  ...["'12ms'", "'x12'", "'nanny'", "'a nan'", "'info'", "'0x10'", "' 1'", "'1 '"].map((text) => [
    `float(${text})`,
    "is not a float",
  ]),
  ["int('9223372036854775808')", "is not an int"],
  ["-result.text", "expected a number"],
  ["len(result.one)", "expected array, map or string"],
  ["result.one[0:1]", "float"],
  ["upper(result.one)", "expected string"],
  ["take(1..3, -1)", "cannot take"],
  ["take(1..3, 1.5)", "expected int"],
  ["sort(1..3, 'down')", '"asc" or "desc"'],
  ["sort([1, 2.5])", "cannot sort"],
  ["reduce([], #acc + #)", "empty array"],
  ["fromPairs([[1]])", "a pair has 2"],
  ["max(1, [nil])", "but got nil"],
  ["fromJSON('{')", "invalid JSON"],
  ...["'YWJ'", "'YW!j'"].map((text) => [`fromBase64(${text})`, "invalid base64"]),
  ["'a' matches result.text + '('", "("],
  ["now().Hour(1)", "takes 0 arguments"],
  ["result.one.String()", "has no method"],
  ["date('12:00', '15:04', 'Mars/Olympus')", "unknown time zone"],
])("%s is an error", (expression, message) => {
  expect(() => evaluate(`string(${expression}) != ''`)).toThrow(message);
});
