import { runController } from "@rollstate/kube";
import { afterEach, expect, test, vi } from "vitest";
import { folderOf, kubeconfigOf, serverOf } from "../../kube/test/adapter/support.ts";
import { inImage } from "../src/cluster/image-arguments.ts";
import { createProgram } from "../src/program.ts";

vi.mock("@rollstate/kube", async (original) => ({ ...(await original()), runController: vi.fn(async () => {}) }));
vi.mock("node:v8", () => ({ setFlagsFromString() {} }));
afterEach(() => void vi.unstubAllEnvs());

async function optionsFor(flags: string, server = "http://127.0.0.1:1") {
  const kubeconfig = folderOf({ config: kubeconfigOf(server) })("config");
  const program = createProgram();
  for (const command of program.commands) command.configureOutput({ writeErr() {} });
  vi.spyOn(process, "once").mockReturnValue(process);
  await program.parseAsync(["controller", "--kubeconfig", kubeconfig, "--loglevel=FATAL", ...flags.split(" ")], {
    from: "user",
  });
  return runController.mock.lastCall[0];
}

test("the image is the controller unless it is given a command", () => {
  expect(inImage([])).toEqual(["controller", "--drop-in", "--bind-address=*", "--logformat=text"]);
  expect(inImage(["--instance-id", "", "--namespaced"])).toEqual([...inImage([]), "--namespaced"]);
  expect(inImage(["--namespaced", "--instance-id="])).toEqual([...inImage([]), "--namespaced"]);
  for (const args of [["controller", "--bind-address=*"], ["check", "."], ["--version"]])
    expect(inImage(args)).toEqual(args);
});

test.for([
  ["--healthzPort=1 --metricsPort=2", { healthEndpoint: { port: 1 }, metricsEndpoint: { port: 2 } }],
  ["--metricsport 3 --leader-elect", { metricsEndpoint: { port: 3 }, lease: { durationMs: 15_000 } }],
  [
    "--healthzPort=1 --health-port=2 --metrics-port=3 --metricsport=4",
    { healthEndpoint: { port: 2 }, metricsEndpoint: { port: 4 } },
  ],
  ["--leader-elect=False", { lease: false }],
  [
    "--leader-election-lease-duration=1m --leader-election-renew-deadline=40s",
    { lease: { durationMs: 60_000, renewDeadlineMs: 40_000 } },
  ],
  ["--namespaced -n shop", { namespaces: ["shop"] }],
  ["--namespaced=false --namespace=shop", { namespaces: undefined }],
  ["--alb-verify-weight", { verifyTargetGroups: {} }],
  ["--alb-verify-weight --aws-verify-target-group=false", { verifyTargetGroups: undefined }],
  ["--alb-tag-key-resource-id=id", { verifyTargetGroups: undefined }],
  [
    "--aws-verify-target-group --alb-tag-key-resource-id=id --aws-target-group-binding-api-version=eks.amazonaws.com/v1",
    { verifyTargetGroups: { tagKey: "id", bindingApiVersion: "eks.amazonaws.com/v1" } },
  ],
  ["--controllers=analysis", { analysisOnly: true }],
  ["--qps=40 --burst=80 --rollout-threads=10 --analysis-threads=30 --kloglevel=0", { concurrency: 16 }],
  ["--rollout-threads=50", { concurrency: 50 }],
  [
    "--traefik-api-group=traefik.io --traefik-api-version=traefik.io/v1alpha1",
    { apiVersions: { "traefik.io": "v1alpha1", "traefik.containo.us": false } },
  ],
  [
    "--ambassador-api-version=getambassador.io/v3alpha1 --istio-api-version=v1",
    { apiVersions: { "getambassador.io": "v3alpha1", "networking.istio.io": "v1" } },
  ],
  ["--alb-ingress-classes=a --alb-ingress-classes=b --insecure-skip-tls-verify=true", { apiVersions: {} }],
])("%s is honoured", async ([flags, options]) => {
  expect(await optionsFor(flags)).toMatchObject(options);
});

test("--namespaced means the pod's namespace, and Jobs go where the environment says", async () => {
  vi.stubEnv("POD_NAMESPACE", "ops");
  vi.stubEnv("ARGO_ROLLOUTS_ANALYSIS_JOB_NAMESPACE", "jobs");
  expect(await optionsFor("--namespaced")).toMatchObject({ namespaces: ["ops"], analysisJobs: { namespace: "jobs" } });
});

test.for([
  "--ingress-api-version=extensions/v1beta1",
  "--ambassador-api-version=x.getambassador.io/v3alpha1",
  "--traefik-api-group=example.com",
  "--controllers=rollouts",
  "--leader-election-retry-period=2",
  "--loglevel=loud",
])("%s is refused by name", async (flag) => {
  await expect(optionsFor(flag)).rejects.toThrow(flag.split("=")[0]);
});

test("a plugin that cannot run keeps the image from starting, and lets a dry run go on", async () => {
  const data = { trafficRouterPlugins: "- name: argoproj-labs/contour" };
  const { url } = await serverOf(() => [200, { data, items: [] }]);
  await expect(optionsFor("--drop-in", url)).rejects.toThrow("cannot run the plugin argoproj-labs/contour");
  expect(await optionsFor("--drop-in --dry-run", url)).toMatchObject({ dryRun: true });
});
