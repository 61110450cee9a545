import { describe, expect, test } from "vitest";
import { json } from "./support.ts";

const TEXT_OF = {
  mattermost: (body) => body.message,
  teams: (body) => body.text,
  "teams-workflows": (body) => body.attachments[0].content.body[0].text,
  googlechat: (body) => body.text,
};
/** With `·` for a zero-width space. */
const shown = (value) => JSON.parse(JSON.stringify(value).replaceAll("\u200B", "·"));
const said = (type, message, value) => shown(TEXT_OF[type](json(type, { message }, { value })));

describe.each(Object.keys(TEXT_OF))("%s", (type) => {
  test.each([
    "shop-web-7d9f",
    "registry.example.com:5000/shop/web:v1.2.3@sha256:0af3",
    "ada@example.com",
    "https://grafana.example.com/d/a_b?var-app=web&from=now-1h#panel",
    'Metric "errors" assessed Failed due to failed (1) > failureLimit (0)',
    "result[0] <= 0.5 && x < 3",
  ])("leaves %s as it is", (value) => {
    expect(said(type, "{{.v}} is {{.v}}.", value)).toBe(`${value} is ${value}.`);
  });

  test.each([
    ["**{{.v}}** _a_ @{{.v}} <users/{{.v}}>", "ada", "**ada** _a_ @ada <users/ada>"],
    ["{{.v}}", "[a](//b)", "[a]·(//b)"],
    ["[a]{{.v}}", "(//b)", "[a]·(//b)"],
    ["{{.v}}(//b)", "[a]", "[a]·(//b)"],
    ["[{{.v}}](//b)", "![a!", "[!·[a!·](//b)"],
    ["{{.v}}", "a\n:-", "a\n·:-"],
    ["{{.v}}", "https://x/>~~a>", "https://x/%3E%7E%7Ea>"],
    ["{{.v}}", "# a\n- b\n1. c\n> d", "·# a\n·- b\n·1. c\n·> d"],
    ["{{.v}}", "<at>a</at> &#64;all", "<·at>a<·/at> &·#64;all"],
    ["[a]({{.v}}) b", "https://x/a_b) *c", "[a](https://x/a_b%29%20%2Ac) b"],
    ["https://x/{{.v}} b", "@all _a", "https://x/%40all%20%5Fa b"],
    ["{{.v}}", "see https://x/*a*", "see https://x/%2Aa%2A"],
  ])("%j with %j", (message, value, text) => {
    expect(said(type, message, value)).toBe(text);
  });
});

test.each([
  ["mattermost", "{{.v}}", "*a* _b_ c_d `e` ~f\\", "\\*a\\* \\_b\\_ c_d \\`e\\` \\~f\\\\"],
  ["mattermost", "{{.v}}", "@channel a-@here", "@·channel a-@·here"],
  ["mattermost", "`{{.v}}` {{.v}}", "*a`\n", "`*a｀ ` \\*a\\`\n"],
  ["mattermost", "```\n{{.v}}\n```", "*a\n```", "```\n*a\n｀｀｀\n```"],
  ["mattermost", "`{{.v}}", "*a", "`\\*a"],
  ["mattermost", '{{replace "*" "\\\\*" .v}}', "*a~", "\\*a\\~"],
  ["mattermost", "{{html .v}}", "<*@all", "&lt;\\*@·all"],
  ["googlechat", '{{printf "<%s|a>" .v}}', "https://x", "<https://x|a>"],
  ["teams", "{{.v}}", "BUILD_SOURCE_TASK", "BUILD\\_SOURCE\\_TASK"],
  ["teams-workflows", "`{{.v}}`", "**a** b_c", "`\\*\\*a\\*\\* b_c`"],
  ["googlechat", "{{.v}}", "*a* _b_ c_d ~e~ `f` 2 * 3 \\", "＊a＊ ＿b＿ c_d ～e～ ｀f｀ 2 * 3 \\"],
  ["googlechat", "{{.v}} `{{.v}}`", "<users/all>", "＜users/all> `＜users/all>`"],
  ["googlechat", "{{.v}}", "<https://x|a>", "＜https://x%7Ca>"],
])("%s: %j with %j", (type, message, value, text) => {
  expect(said(type, message, value)).toBe(text);
});

describe("in a card, only the fields that are formatted are escaped", () => {
  const value = '"*a* [b](c)';
  const [text, title] = ['"\\*a\\* [b]·(c)', '"*a* [b]·(c)'];

  test.each(['"{{.v}}"', "{{toJson .v}}"])("printed as %s", (v) => {
    const list = `[{"title": ${v}, "url": ${v}, "fields": [{"Value": ${v}}], "text": ${v}, "a": "text", "b": ${v}}]`;
    const expected = [{ title, url: value, fields: [{ Value: text }], text, a: "text", b: value }];
    expect(shown(json("mattermost", { mattermost: { attachments: list } }, { value }).props.attachments)).toEqual(
      expected,
    );
    expect(shown(json("teams", { teams: { sections: list } }, { value }).sections)).toEqual(expected);
    expect(shown(json("teams", { teams: { template: list } }, { value }))).toEqual(expected);
    const card = { "teams-workflows": { adaptiveCard: `{"body": ${list}}` } };
    expect(shown(json("teams-workflows", card, { value, options: { rawCardPayload: true } }).body)).toEqual(expected);
  });

  test("and the template's own Markdown works there", () => {
    const attachments = '[{"text": "**{{.v}}**\\n[a](https://x/{{.v}})"}]';
    expect(json("mattermost", { mattermost: { attachments } }, { value: "*" }).props.attachments).toEqual([
      { text: "**\\***\n[a](https://x/%2A)" },
    ]);
  });
});
