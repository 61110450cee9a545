import {
  editObject,
  find,
  type KubeObject,
  notFound,
  type ObjectRef,
  type Router,
  type RouterContext,
} from "rollstate";

interface Upstream {
  name: string;
  weight?: number;
}

interface HttpProxy extends KubeObject {
  spec?: { routes?: { services?: Upstream[] }[] };
}

interface Config {
  httpProxy: string;
}

function proxyRef({ namespace, config }: RouterContext<Config>): ObjectRef {
  return { apiVersion: "projectcontour.io/v1", kind: "HTTPProxy", namespace, name: config.httpProxy };
}

/** The routes that lead to the two Services and to nothing else. */
function splitsOf(
  { stableService, canaryService }: RouterContext,
  spec: HttpProxy["spec"],
): { stable: Upstream; canary: Upstream }[] {
  return (spec?.routes ?? []).flatMap(({ services = [] }) => {
    const stable = services.find(({ name }) => name === stableService);
    const canary = services.find(({ name }) => name === canaryService);
    return stable && canary && services.length === 2 ? { stable, canary } : [];
  });
}

/** Weighs the stable and canary Services in a Contour HTTPProxy. */
export const contour: Router<Config> = {
  name: "example/contour",

  // A plugin's config is free JSON. The other methods are called only once this finds nothing wrong with it.
  validate({ config, path }) {
    const { httpProxy } = config as Partial<Config>;
    if (typeof httpProxy === "string" && httpProxy !== "") return [];
    return [{ path: [...path, "httpProxy"], message: "required: name the HTTPProxy" }];
  },

  needs: (context) => [proxyRef(context)],

  read(context) {
    const path = [...context.path, "httpProxy"];
    const proxy = find<HttpProxy>(context.snapshot, proxyRef(context));
    if (!proxy) return { splits: [], problems: [notFound(path, proxyRef(context))] };
    const splits = splitsOf(context, proxy.spec).map(({ stable, canary }) => {
      // Say what the proxy does, not what was asked: with no weights at all, Contour divides evenly.
      const sum = (stable.weight ?? 0) + (canary.weight ?? 0);
      const share = ({ weight = 0 }: Upstream): number =>
        Math.ceil(sum > 0 ? (weight * context.totalWeight) / sum : context.totalWeight / 2);
      return { stable: share(stable), canary: share(canary), arms: [] };
    });
    const message = "no route of the HTTPProxy leads to just stableService and canaryService: add one";
    return { splits, problems: splits.length > 0 ? [] : [{ path, message }] };
  },

  setWeights(context, weights) {
    const proxy = find<HttpProxy>(context.snapshot, proxyRef(context));
    if (!proxy) return [];
    return editObject(proxy, (draft) => {
      for (const { stable, canary } of splitsOf(context, draft.spec)) {
        stable.weight = context.totalWeight - weights.canary;
        canary.weight = weights.canary;
      }
    });
  },
};
