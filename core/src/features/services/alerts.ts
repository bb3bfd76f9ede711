import { linkTo, type NewAlert } from "../alerts/index.ts";
import type { SeatChange } from "./cycle-queries.ts";
import type { Seat, Trouble } from "./schema.ts";

/** Failed cycles in a row. */
const CRASH_LOOP = 5;

export const TROUBLES: Record<Trouble, string> = {
  silent: "it has given no sign of life within its silentAfter",
  unstopped: "it was asked to stop, and is still there after its killAfter",
  lingering: "it said that it was done, and is still there after its killAfter",
};

export interface AlertChanges {
  raise: NewAlert[];
  resolve: Pick<NewAlert, "kind" | "key">[];
  /** It was switched off, which is no recovery. */
  quietly: boolean;
}

/** A service that was ended for its silence has not recovered until it has run well again. */
const isWell = ({ state, failures }: Seat): boolean => state !== "not-responding" && failures === 0;

function alertsOf(before: Seat, after: Seat): AlertChanges {
  const { sid, place, state, trouble, failures, lastError } = after;
  const about = { key: `${sid} ${place}`, subject: sid, link: linkTo("services", sid) };
  const changes: AlertChanges = { raise: [], resolve: [], quietly: state === "stopped" || state === "disabled" };
  if (trouble && state === "not-responding" && before.state !== state)
    changes.raise.push({ ...about, kind: "service-not-responding", message: TROUBLES[trouble] });
  if (failures >= CRASH_LOOP && failures > before.failures)
    changes.raise.push({ ...about, kind: "service-crash-loop", message: JSON.parse(lastError as string) });
  if (isWell(after) && !isWell(before))
    changes.resolve.push({ ...about, kind: "service-not-responding" }, { ...about, kind: "service-crash-loop" });
  return changes;
}

/** The alerts go with the change, so that of all the nodes that see it only one raises them. */
export function changeOf(before: Seat, after: Seat): SeatChange {
  return { after, endedJob: before.jobId === after.jobId ? null : before.jobId, alerts: alertsOf(before, after) };
}
