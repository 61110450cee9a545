import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createScope, readService, readTemplate } from "@rollstate/notify";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createSender } from "../src/notify/sender.ts";
import { binary, freePort, launch, patiently } from "./harness/processes.ts";

const PASSWORD = "Zq7hunter2";
const folder = mkdtempSync(join(tmpdir(), "rollstate-mail-"));
const servers = [];
const TLS = ["--smtp-tls-cert=sans:localhost", "--smtp-tls-key=sans:localhost"];
type Server = Awaited<ReturnType<typeof mailpit>>;
let open: Server;
let strict: Server;
let implicit: Server;

/** A real SMTP server, on loopback. */
async function mailpit(flags, environment = {}) {
  const [port, api] = [await freePort(), await freePort()];
  const quiet = ["--disable-version-check", "--smtp-disable-rdns", `--database=${join(folder, `${port}.db`)}`];
  const args = [`--smtp=127.0.0.1:${port}`, `--listen=127.0.0.1:${api}`, ...quiet, ...flags];
  servers.push(launch(await binary("mailpit", ["mailpit=1.30.1"]), args, join(folder, `${port}.log`), environment));
  const get = async (path) => (await fetch(`http://127.0.0.1:${api}/api/v1/${path}`)).json();
  await patiently(() => get("messages"));
  return { port, get };
}

beforeAll(async () => {
  open = await mailpit(["--smtp-allowed-recipients=@example.com$"]);
  strict = await mailpit([...TLS, "--smtp-require-starttls"], { MP_SMTP_AUTH: `ada:${PASSWORD}` });
  implicit = await mailpit([...TLS, "--smtp-require-tls"]);
});

afterAll(async () => {
  await Promise.all(servers.map((server) => server.stop()));
  rmSync(folder, { recursive: true });
});

function send({ port }, options = {}, { recipient = "ops@example.com", value = "v2", change, ...limits } = {}) {
  const read = readService("email", "email", {
    host: "127.0.0.1",
    port,
    from: "Rollouts <ci@example.com>",
    ...options,
  });
  const service = { ...read, sendings: (...args) => read.sendings(...args).map((mail) => ({ ...mail, ...change })) };
  const template = readTemplate("t", { message: "<b>{{.v}}</b>", email: { subject: "Déployé {{.v}}" } });
  const content = service.compose([template], createScope({ v: value }, 0));
  const outgoing = { service, content, recipient, namespace: "system", secrets: [] };
  return createSender(limits).send(outgoing, new AbortController().signal);
}

test("a mail reaches each recipient, and a value adds no header, recipient or end of data", async () => {
  const value = "é\r\nBcc: eve@example.com\r\n.\r\nQUIT";
  expect(await send(open, {}, { recipient: "a@example.com, Bo <b@example.com>", value })).toEqual({ kind: "sent" });
  const mail = await open.get("message/latest");
  expect(mail).toMatchObject({
    From: { Name: "Rollouts", Address: "ci@example.com" },
    To: [{ Address: "a@example.com" }, { Name: "Bo", Address: "b@example.com" }],
    Bcc: [],
    Subject: "Déployé é Bcc: eve@example.com . QUIT",
    HTML: "",
  });
  expect(mail.Text.trim()).toBe(`<b>${value}</b>`);
});

test("HTML is sent as such", async () => {
  await send(open, { html: true }, { value: "<i>" });
  expect((await open.get("message/latest")).HTML.trim()).toBe("<b>&lt;i&gt;</b>");
});

test("a refused recipient is a failure that is not tried again", async () => {
  const failure = (message) => ({ kind: "failed", message: expect.stringMatching(message), isTransient: false });
  expect(await send(open, {}, { recipient: "a@other.invalid" })).toEqual(failure(/^the mail server answered 550/));
  expect(await send(open, {}, { recipient: "a@example.com,a@other.invalid" })).toEqual(failure(/1 of 2 recipients/));
});

test("it logs in after STARTTLS, and checks the certificate unless told not to", async () => {
  const login = { username: "ada", password: PASSWORD };
  expect(await send(strict, login)).toMatchObject({ kind: "failed", message: expect.stringMatching(/certificate/) });
  const wrong = await send(strict, { ...login, password: "wrong-one", insecure_skip_verify: true });
  expect(wrong).toMatchObject({ message: expect.stringMatching(/answered 535/), isTransient: false });
  expect((await strict.get("messages")).total).toBe(0);
  expect(await send(strict, { ...login, insecure_skip_verify: true })).toEqual({ kind: "sent" });
  expect((await strict.get("messages")).total).toBe(1);
});

test("TLS from the start, as on port 465", async () => {
  const change = { startsWithTls: true };
  expect(await send(implicit, {}, { change })).toMatchObject({ kind: "failed" });
  expect(await send(implicit, { insecure_skip_verify: true }, { change })).toEqual({ kind: "sent" });
});

test("a server that is down is tried again, and one that is not allowed is not", async () => {
  const down = await send({ port: await freePort() });
  expect(down).toMatchObject({ message: expect.stringContaining("ECONNREFUSED"), isTransient: true });
  const refused = await send(open, {}, { allowedHosts: [`127.0.0.1:${strict.port}`] });
  expect(refused).toEqual({ kind: "failed", message: "the mail server is not an allowed host", isTransient: false });
});
