import { afterEach, describe, expect, test, vi } from "vitest";
import { servedVersion } from "../../src/api/read.ts";
import { withVersions } from "../../src/api/versions.ts";
import { loadContext } from "../../src/auth/kubeconfig.ts";
import { argosLeaseName, istioPrimary, pluginObstacles } from "../../src/drop-in/argo-config.ts";
import { clientFor } from "../../src/elsewhere/index.ts";
import { leaseTimes } from "../../src/loop/election.ts";
import { asText } from "../../src/observe/log.ts";
import { folderOf, kubeconfigOf, memoryLog, serverOf } from "./support.ts";

const answering = (body, status = 200) => ({ send: async () => ({ status, body }) });
const warnings = (log) => log.lines.filter(({ level }) => level === "warn");

afterEach(() => void vi.unstubAllEnvs());

test("each configured plugin that is not built in is named", async () => {
  const log = memoryLog();
  const data = {
    trafficRouterPlugins: "- name: argoproj-labs/gatewayAPI\n  location: x\n- name: argoproj-labs/contour",
    stepPlugins: "- {name: acme/off, disabled: true}",
    metricProviderPlugins: "{",
  };
  expect(await pluginObstacles(answering({ data }), "ops", log)).toEqual([
    expect.stringMatching(/argoproj-labs\/contour: .* trafficRouterPlugins of the ConfigMap ops\/argo-rollouts-config/),
    expect.stringMatching(/^metricProviderPlugins .* is not a list/),
  ]);
  expect(warnings(log)).toMatchObject([{ plugin: "acme/off" }]);
});

test("an instance takes the Lease that the Argo before it held", async () => {
  expect(await argosLeaseName(answering({}, 404), "ops", "blue")).toBe("argo-rollouts-controller-lock");
  expect(await argosLeaseName(answering({}), "ops", "blue")).toBe("argo-rollouts-controller-lock-blue");
});

describe("the Secret of Istio's primary cluster", () => {
  const secret = (namespace, config) => ({
    metadata: { namespace, name: "primary" },
    data: { east: btoa(JSON.stringify(config)) },
  });
  const found = (log, ...items) => istioPrimary(answering({ items }), { home: "ops", watched: undefined }, log);

  test("takes Istio's requests there, and no others", async () => {
    const { url, requests } = await serverOf(() => [200, {}]);
    const istioClient = await found(memoryLog(), secret("ops", kubeconfigOf(url, { token: "t" })));
    const client = clientFor({ client: answering({}), istioClient }, (each) => each, memoryLog());
    const paths = ["/apis/networking.istio.io", "/apis/networking.istio.io/v1/namespaces/a/virtualservices/b"];
    for (const path of [...paths, "/apis/networking.k8s.io/v1", "/api/v1/pods"])
      await client.send({ method: "GET", path });
    istioClient.close();
    expect(requests.map(({ path }) => path)).toEqual(paths);
  });

  test("is not taken from a tenant's namespace", async () => {
    const log = memoryLog();
    expect(await found(log, secret("shop", kubeconfigOf("http://127.0.0.1:1")))).toBeUndefined();
    expect(warnings(log)).toMatchObject([{ secret: "shop/primary" }]);
  });

  test.for([{ exec: { command: "true" } }, { tokenFile: "token" }])("is refused if it has %j", async (user) => {
    await expect(found(memoryLog(), secret("ops", kubeconfigOf("http://127.0.0.1:1", user)))).rejects.toThrow(
      `in the Secret ops/primary uses ${Object.keys(user)[0]}`,
    );
  });

  test("is not taken for absent when the server fails", async () => {
    await expect(istioPrimary(answering({}, 500), { home: "ops" }, memoryLog())).rejects.toThrow("500");
  });
});

test.for([
  [{}, "g/v1"],
  [{ g: "v2" }, "g/v2"],
  [{ g: "v3" }, "g/v1"],
  [{ g: false }, undefined],
])("with the API versions %j, a kind is read in %s", async ([versions, served]) => {
  const discovery = {
    versions: [{ groupVersion: "g/v2" }, { groupVersion: "g/v1" }],
    resources: [{ name: "ks", kind: "K" }],
  };
  const client = withVersions(answering(discovery), versions);
  expect(await servedVersion(client, { apiVersion: "g/v1", kind: "K" })).toBe(served);
});

describe("kubectl's overrides", () => {
  test("replace parts of the context", async () => {
    const [a, b] = [
      kubeconfigOf("https://a.test", { exec: { command: "login" } }),
      kubeconfigOf("https://b.test", { token: "b" }, "b"),
    ];
    const kubeconfig = folderOf({
      config: { ...a, clusters: [...a.clusters, ...b.clusters], users: [...a.users, ...b.users] },
    })("config");
    expect(await loadContext({ kubeconfig, cluster: "b", user: "b", as: "me", asGroup: ["ops"] })).toMatchObject({
      cluster: { server: "https://b.test" },
      user: { token: "b", as: "me", "as-groups": ["ops"] },
    });
    expect(await loadContext({ kubeconfig, token: "t", certificateAuthority: "/ca" })).toMatchObject({
      cluster: { server: "https://a.test", "certificate-authority": "/ca", "insecure-skip-tls-verify": undefined },
      user: { token: "t", exec: undefined },
    });
  });

  test("never send a pod's token to another server", async () => {
    vi.stubEnv("KUBECONFIG", "");
    vi.stubEnv("HOME", folderOf({})(""));
    vi.stubEnv("KUBERNETES_SERVICE_HOST", "127.0.0.1");
    expect((await loadContext({ as: "me" })).user).toMatchObject({ tokenFile: expect.any(String), as: "me" });
    expect((await loadContext({ server: "https://b.test" })).user).toEqual({});
  });
});

test.for([{ durationMs: 10_000 }, { retryPeriodMs: 9000 }, { retryPeriodMs: 0 }])(
  "a Lease with %j is refused",
  (times) => {
    expect(() => leaseTimes(times)).toThrow("must exceed");
  },
);

test("a line of text holds one entry, whatever its message", () => {
  const entry = { level: "warn", time: "2026-01-01T00:00:00Z", subject: "a/b", list: ["x"], msg: 'a\nlevel=info "b"' };
  expect(asText(JSON.stringify(entry))).toBe(
    'time="2026-01-01T00:00:00Z" level=warning msg="a\\nlevel=info \\"b\\"" subject=a/b list="[\\"x\\"]"\n',
  );
});
