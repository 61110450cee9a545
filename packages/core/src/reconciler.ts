import type { Action } from "./actions/action.ts";
import { reconcileAnalysisRun } from "./analysis/index.ts";
import { type ClientRollout, isKubeObject } from "./cluster/intake.ts";
import type { Need } from "./cluster/need.ts";
import type { ClusterSnapshot } from "./cluster/snapshot.ts";
import { reconcileExperiment } from "./experiment/index.ts";
import {
  explainFailure,
  type Failed,
  type Failure,
  failureIn,
  failureProblem,
  guardedNeeds,
  guardHold,
  guardPass,
  guardRolloutPass,
  guardRouter,
  guardStep,
  unvouchedPromotion,
  withFailure,
} from "./failure/index.ts";
import { isHosted } from "./host/holder.ts";
import { isKind, KINDS, type Kind } from "./resources/kinds.ts";
import type { KubeObject } from "./resources/kubernetes.ts";
import type { Problem } from "./resources/problem.ts";
import type { Rollout } from "./resources/rollout.ts";
import { explanationOf } from "./rollout/explain.ts";
import type { Explanation } from "./rollout/explanation.ts";
import type { Pass } from "./rollout/pass.ts";
import { type Extensions, type Plugins, VERIFIER } from "./rollout/plugins.ts";
import { builtInRouters, isClaimed, release } from "./routers/index.ts";
import { keptToOwnNamespace } from "./routers/own-namespace.ts";
import { builtInSteps } from "./steps/built-in.ts";

/** All that a controller, the simulator or a checker asks of the core. Spread one to wrap a part of it. */
export interface Reconciler<T extends KubeObject = Rollout> {
  /** Set by `withHost`: the kind that takes the place of Rollouts. */
  readonly host?: Kind;
  /** Apply in order and stop at the first failure. Every prefix leaves the cluster safe. */
  reconcile(snapshot: ClusterSnapshot, rollout: T): readonly Action[];
  reconcileExperiment(snapshot: ClusterSnapshot, experiment: KubeObject): readonly Action[];
  reconcileAnalysisRun(snapshot: ClusterSnapshot, run: KubeObject): readonly Action[];
  /** Lets go of a Service or router object once its Rollout is gone or no longer names it. */
  release(snapshot: ClusterSnapshot, object: KubeObject): readonly Action[];
  explain(snapshot: ClusterSnapshot, rollout: T): Explanation;
  /** Everything that makes the Rollout invalid. If the pass fails, one problem that has a `failure`. */
  validate(snapshot: ClusterSnapshot, rollout: T): readonly Problem[];
  /** What a pass over `subject` reads, as far as the snapshot shows. Pass it to `gather`. */
  needs(snapshot: ClusterSnapshot, subject: KubeObject): readonly Need[];
}

function routersWith({ routers: own = [], ownNamespaceOnly }: Plugins): Extensions["routers"] {
  const kept = builtInRouters.filter(({ name }) => !own.some((router) => router.name === name));
  const all = [...kept, ...own.map(guardRouter)];
  return ownNamespaceOnly ? all.map(keptToOwnNamespace) : all;
}

/** A step plugin or a hold rule that fails leaves the pass working, so it is `onFailure` that hears of it. */
function extensionsOf(
  plugins: Plugins,
  routers: Extensions["routers"],
  onFailure: (failure: Failure) => void,
): Extensions {
  const hold = plugins.hold && guardHold(plugins.hold, onFailure);
  // The first of a name is the one that is used.
  const steps = [...(plugins.steps?.map((step) => guardStep(step, onFailure)) ?? []), ...builtInSteps];
  return { routers, steps, hold, providerNames: plugins.providerNames, verify: Reflect.get(plugins, VERIFIER) };
}

/** A key of each reconciler that has a hold rule, which may go by the date. A spread keeps it. */
export const HAS_HOLD: unique symbol = Symbol.for("rollstate.hasHold");

export function createReconciler(plugins: Plugins = {}): Reconciler {
  const routers = routersWith(plugins);
  const extensions = extensionsOf(plugins, routers, () => {});
  function withPass<T>(snapshot: ClusterSnapshot, rollout: Rollout, use: (pass: Pass) => T): T | Failed {
    const failures: Failure[] = [];
    const listening = extensionsOf(plugins, routers, (failure) => failures.push(failure));
    return guardRolloutPass(snapshot, rollout, listening, (pass) =>
      use(failures[0] ? { ...pass, actions: withFailure(pass.actions, failures[0], snapshot.nowMs) } : pass),
    );
  }
  const passOver = (snapshot: ClusterSnapshot, rollout: Rollout): Pass | Failed =>
    withPass(snapshot, rollout, (pass) => unvouchedPromotion(pass) ?? pass);
  return {
    ...(plugins.hold && { [HAS_HOLD]: true }),
    reconcile: (snapshot, rollout) => passOver(snapshot, rollout).actions,
    reconcileExperiment: guardPass(reconcileExperiment, extensions),
    reconcileAnalysisRun: guardPass(reconcileAnalysisRun, extensions),
    // What cannot be read is no reason to let go.
    release: guardPass(
      (snapshot, object, malformed) => (malformed.length > 0 ? [] : release(snapshot, object, extensions.routers)),
      extensions,
    ),
    explain(snapshot, rollout) {
      const result = withPass(snapshot, rollout, (pass) => unvouchedPromotion(pass) ?? explanationOf(pass));
      if ("state" in result) return result;
      // The bug may lie in explaining alone, and a controller would then report nothing.
      const { actions } = passOver(snapshot, rollout);
      return explainFailure(result.failure, failureIn(actions) ? actions : []);
    },
    validate(snapshot, rollout) {
      const pass = withPass(snapshot, rollout, (pass) => pass);
      if ("failure" in pass) return [failureProblem(pass.failure)];
      return "problems" in pass ? pass.problems : [];
    },
    needs: (snapshot, subject) => guardedNeeds(snapshot, subject, extensions),
  };
}

const builtIn = createReconciler();

/** What to do next for a Rollout. Apply in order and stop at the first failure: every prefix leaves the cluster safe. */
export function reconcile(snapshot: ClusterSnapshot, rollout: Rollout | ClientRollout): readonly Action[] {
  return builtIn.reconcile(snapshot, rollout as Rollout);
}

/** The states that a Rollout is in, what it waits for, and until when. */
export function explain(snapshot: ClusterSnapshot, rollout: Rollout | ClientRollout): Explanation {
  return builtIn.explain(snapshot, rollout as Rollout);
}

/** Whether a controller runs passes over this object: one of Argo's three, or one that a Rollout has claimed. A host's are not. */
export function isSubject(object: KubeObject): boolean {
  if (isKind(object, KINDS.experiment) || isKind(object, KINDS.analysisRun)) return !isHosted(object);
  return isKind(object, KINDS.rollout) || isClaimed(object);
}

/** One pass over any subject, by the function for its kind. */
export function reconcileSubject<T extends KubeObject = Rollout>(
  reconciler: Reconciler<T>,
  snapshot: ClusterSnapshot,
  subject: KubeObject,
): readonly Action[] {
  // Any pass says why it cannot be identified.
  if (!isKubeObject(subject)) return reconciler.release(snapshot, subject);
  if (isKind(subject, reconciler.host ?? KINDS.rollout)) return reconciler.reconcile(snapshot, subject as T);
  if (isKind(subject, KINDS.experiment)) return reconciler.reconcileExperiment(snapshot, subject);
  return isKind(subject, KINDS.analysisRun)
    ? reconciler.reconcileAnalysisRun(snapshot, subject)
    : reconciler.release(snapshot, subject);
}
