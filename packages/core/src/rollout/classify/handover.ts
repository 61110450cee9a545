// When what an earlier strategy pinned may be let go.
import { hasBeenStable } from "../../routers/record.ts";
import { type Handover, isDiverted, isUpdating, type Selector } from "../observe/traffic.ts";
import type { View } from "../observe/view.ts";

/** A stable Service that selects every revision would give an update its clients. Only a plain canary means that. */
export function mayUnpin(view: View, { wiring, pinned }: Handover): boolean {
  const { settings, revisions, newest, stable, problems, traffic } = view;
  // The route of one earlier strategy may lead through the Services of another.
  const routes = traffic.handovers.flatMap((handover) => handover.routes);
  // A typing mistake must not unpin a Service.
  if (problems.length > 0 || routes.some(isDiverted)) return false;
  const atRest = newest === stable && revisions.every((other) => other === newest || other.size === 0);
  return atRest || settings.strategy === "basic" || !pinned.some(({ side }) => hasBeenStable(wiring, side));
}

/** A Service with no selector would have no endpoints, and App Mesh refuses a pod that both of its nodes select. */
export function canBeUnpinned({ service, side }: Selector): boolean {
  return service ? Object.keys(service.spec?.selector ?? {}).length > 1 : side === "stable";
}

/** The handovers that stay in the record. Whatever marks the others have left, `release` takes off. */
export function unfinishedHandovers(view: View): Handover[] {
  const isUnderWay = isUpdating(view.traffic, view.newest.hash, view.stable.hash);
  return view.traffic.handovers.filter(
    (handover) =>
      ((handover.routes.length > 0 || handover.pinned.length === 0) && isUnderWay) ||
      handover.lasts ||
      !mayUnpin(view, handover) ||
      handover.pinned.some(canBeUnpinned),
  );
}
