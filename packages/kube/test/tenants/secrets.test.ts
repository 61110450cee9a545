// Nothing here searches a result for the secret. It asks for more: that the result does not depend on the reply's text.
import fc from "fast-check";
import { expect, test } from "vitest";
import { createCaller } from "../../src/index.ts";
import { measure, serve } from "../providers/support.ts";

const hex = (character, width) => character.codePointAt(0).toString(16).padStart(width, "0");
const escaping = (spell) => (text) => text.replace(/[^a-z\d]/giu, spell);
const ENCODINGS = {
  plain: (text) => text,
  go: escaping((character) => `\\u${hex(character, 4)}`),
  php: (text) => text.replace(/[/"']/g, "\\$&"),
  html: escaping((character) => `&#x${hex(character, 2)};`),
  url: encodeURIComponent,
  basic: (text) => `Basic ${Buffer.from(`user:${text}`).toString("base64")}`,
  base64url: (text) => Buffer.from(`u:${text}`).toString("base64url"),
  hex: (text) => Buffer.from(text).toString("hex"),
  upper: (text) => text.toUpperCase(),
};
/** No search would find these. */
const DISGUISES = { ...ENCODINGS, reversed: (text) => [...text].reverse().join(""), cut: (text) => text.slice(2, 9) };

const secrets = fc.stringMatching(/^[a-z]{10}[ -~]{0,12}[A-Z]{2}$/);
const TOKEN = "{{args.token}}";
const header = { headers: [{ key: "X-Tenant", value: TOKEN }] };

const REPLIES = {
  "a refusal": (echo) => ({ status: 401, body: `denied: ${echo}` }),
  "a page": (echo) => ({ body: `<p>${echo}</p>` }),
  "a text": (echo) => ({ body: JSON.stringify(echo) }),
  "a key and a value": (echo) => ({ body: { [echo]: 1, ok: echo, list: [{ ok: echo }] } }),
  bytes: (echo) => ({ body: { ok: [...Buffer.from(echo.padEnd(40))] } }),
  "bytes as texts": (echo) => ({ body: { ok: [...Buffer.from(echo.padEnd(40))].map(String) } }),
  "Prometheus' error": (echo) => ({ status: 400, body: { status: "error", errorType: echo, error: echo } }),
  "a wrong sample": (echo) => ({
    body: { status: "success", data: { resultType: "scalar", result: [1, `${echo}!`] } },
  }),
  "a wrong type": (echo) => ({ body: { status: "success", data: { resultType: echo } } }),
  "Datadog's error": (echo) => ({ body: { status: "error", error: echo, errors: echo } }),
  "a verdict": (echo) => ({ body: { phase: "Failed", message: echo } }),
  "a wrong verdict": (echo) => ({ body: { phase: echo, message: { [echo]: echo } } }),
  "a redirect": (echo) => ({
    status: 302,
    headers: { location: `http://x${ENCODINGS.hex(echo).slice(0, 40)}.invalid` },
  }),
};
const CONDITIONS = [undefined, "result != nil", "float(result.ok) > 1", "result[result.ok] == 1", "int(result) > 0"];

function call(handler, input, token, options) {
  const action = {
    id: "one",
    target: { namespace: "shop" },
    handler,
    input,
    secrets: { "header:X-Tenant": { name: "api", key: "token" } },
  };
  return createCaller({ readSecret: async () => ({ token }), ...options }).call(action, new AbortController().signal);
}

/** Each way for a secret to leave in a request. */
function tripsTo(url, host) {
  const metric =
    (provider, more = () => ({})) =>
    (token, successCondition) =>
      measure(provider(token), {
        secrets: { "shop/api": { token }, "system/datadog": { "api-key": token, "app-key": token, address: url } },
        metric: { successCondition },
        allowedHosts: [host],
        ...more(token),
      });
  const withUser = (token) => `http://user:${encodeURIComponent(token)}@${host}`;
  const quoting = (report) => () => ({
    providers: [
      { name: "own", measure: async (_, { request }) => report((await request({ url, timeoutMs: 5000 })).body) },
    ],
  });
  const own = () => ({ plugin: { own: { token: TOKEN } } });
  return {
    header: metric(() => ({ web: { url, ...header } })),
    query: metric(() => ({ web: { url: `${url}?q=${TOKEN}` } })),
    body: metric(() => ({ web: { url, method: "POST", jsonBody: { q: TOKEN } } })),
    "a URL's user": metric((token) => ({ web: { url: withUser(token) } })),
    "a header in the spec": metric(() => ({
      web: { url, headers: [{ key: "Authorization", value: "Bearer sesame" }] },
    })),
    prometheus: metric(() => ({ prometheus: { address: url, ...header } })),
    "the controller's address": metric(
      () => ({ prometheus: {} }),
      (token) => ({ environment: { ARGO_ROLLOUTS_PROMETHEUS_ADDRESS: withUser(token) } }),
    ),
    basicAuth: metric(() => ({
      prometheus: { address: url, authentication: { basicAuth: { username: "u", password: TOKEN } } },
    })),
    oauth2: metric(() => ({
      web: { url, authentication: { oauth2: { tokenUrl: url, clientId: "u", clientSecret: TOKEN } } },
    })),
    "datadog v1": metric(() => ({ datadog: { query: "up" } })),
    "datadog v2": metric(() => ({ datadog: { query: "up", apiVersion: "v2" } })),
    "a provider's throw": metric(
      own,
      quoting((body) => Promise.reject(new Error(body))),
    ),
    "a provider's error": metric(
      own,
      quoting((message) => ({ kind: "error", message })),
    ),
    "a provider's verdict": metric(
      own,
      quoting((body) => ({ kind: "verdict", verdict: "Failed", shown: body, message: body })),
    ),
    webhook: (token) =>
      call("rollstate/webhook", { url, headers: [{ name: "X-Tenant" }], timeoutSeconds: 5, body: {} }, token, {
        allowedHosts: [host],
      }),
  };
}

test.for(Object.keys(tripsTo("", "")))(
  "with a secret in %s, a reply that repeats it is told like one that does not",
  async (way) => {
    let reply: object;
    const { url, host, requests } = await serve(() => reply);
    const trip = tripsTo(url, host)[way];
    const disguises = fc.constantFrom(...Object.keys(DISGUISES));
    for (const replyWith of Object.values(REPLIES)) {
      const told = (echo, ...given) => {
        reply = replyWith(echo);
        return trip(...given);
      };
      const property = fc.asyncProperty(
        secrets,
        disguises,
        fc.constantFrom(...CONDITIONS),
        async (token, disguise, condition) => {
          // The letter keeps a condition from reading it as a number.
          expect(await told(`x${DISGUISES[disguise](token)}`, token, condition)).toEqual(
            await told("nothing", token, condition),
          );
        },
      );
      await fc.assert(property, { seed: way.length + `${replyWith}`.length, numRuns: 2 });
    }
    expect(requests.length).toBeGreaterThanOrEqual(Object.keys(REPLIES).length * 4);
  },
);

test("a handler's answer keeps names and ids, and no usual spelling of a secret", async () => {
  const answering = (answer, token) =>
    call("own", {}, token, { handlers: [{ name: "own", handle: async () => answer }] });
  const id = "0b1c2d3e-4f50-4617-8293-a4b5c6d7e8f9";
  const property = fc.asyncProperty(secrets, fc.constantFrom(...Object.values(ENCODINGS)), async (token, encode) => {
    const { value } = await answering({ state: "approved", id, echo: encode(token), [encode(token)]: 1 }, token);
    expect(value).toEqual({ state: "approved", id, echo: "*****", "*****": "*****" });
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("numbers, what the conditions name, and errors that quote nothing are still shown", async () => {
  const { url } = await serve(() => ({ body: { status: "healthy", rates: [0.5, 200], up: true, note: "hello" } }));
  const told = (successCondition) => measure({ web: { url, ...header } }, { metric: { successCondition } });
  expect(await told('result.status == "healthy" && result.rates[0] > 0 && result.up')).toEqual({
    kind: "verdict",
    verdict: "Successful",
    shown: '{"*****":"*****","rates":[0.5,200],"status":"healthy","up":true}',
  });
  expect((await told("result.rates[2] > 0")).message).toBe(
    'could not evaluate successCondition "result.rates[2] > 0": index 2 is out of range: the length is 2 (1:13)',
  );
});

test("a number that is written as a text is shown, unless it is the secret", async () => {
  const { url } = await serve(() => ({ body: ["0.99", "4711", "0x63"] }));
  const told = await measure({ web: { url, ...header } }, { secrets: { "shop/api": { token: "4711" } } });
  expect(told.shown).toBe('["0.99","*****","*****"]');
});
