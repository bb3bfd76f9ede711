import { ANYWHERE } from "./names.ts";
import type { SeatRecord, ServiceRecords } from "./queries.ts";
import type { Seat } from "./schema.ts";
import { advanced } from "./seat.ts";
import { KILLER, MASTER } from "./spec.ts";
import type { Wish } from "./state.ts";
import type { Service, Standing, Tree } from "./tree.ts";

export interface Surveyed extends SeatRecord {
  /** Absent if it is gone, or this node does not know of it yet. */
  service: Service | undefined;
  wish: Wish;
  /** The seat as it should be now. */
  current: Seat;
}

export interface Survey {
  seats: Surveyed[];
  standings: Map<string, Standing>;
  /** When MASTER was stopped, if it is. */
  heldSince: number | undefined;
}

/** Sets what the database says against the tree and the time. The supervisor acts on it, and the API shows it. */
export function survey(tree: Tree, { seats, switches }: ServiceRecords, now: number): Survey {
  const standings = tree.standings(switches);
  const killer = standings.get(KILLER);
  // KILLER is the last to go with MASTER, or a service that ignores the request would stay for ever.
  if (killer?.by === MASTER && seats.some(({ seat, job }) => seat.sid !== KILLER && job?.stage === "claimed"))
    killer.wish = "run";

  return {
    standings,
    heldSince: switches.find(({ sid }) => sid === MASTER)?.stoppedAt ?? undefined,
    seats: seats.map((record) => {
      const service = tree.find(record.seat.sid);
      const { seat, job } = record;
      const wish = standings.get(seat.sid)?.wish ?? "stop";
      return { ...record, service, wish, current: advanced(seat, job, service, wish, now) };
    }),
  };
}

export const isAbandoned = ({ seat, node }: SeatRecord): boolean =>
  seat.place !== ANYWHERE && (node?.state !== "up" || node.draining === 1);
