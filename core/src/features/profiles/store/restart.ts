import { sql } from "drizzle-orm";
import { cancel } from "../../../store/jobs/cancel.ts";
import type { Enqueued } from "../../../store/jobs/enqueue.ts";
import { hold } from "../../../store/jobs/move.ts";
import { ENDED } from "../../../store/records.ts";
import type { Write } from "../../../store/write.ts";
import { type Turn, takeTurn } from "../../deferred/operations.ts";
import { getProfileJobs } from "./find.ts";
import { type Arrival, receiveInputs } from "./receive.ts";

/** A new job on the backup of another. It is left out unless that one is still as the node saw it. */
export interface Rerun {
  of: number;
  as: "restart" | "replay";
  /** The other's `restartedBy` or `replayedBy`. */
  after: number | null;
  arrival: Arrival;
  cancelBroken?: boolean;
}

/** Answers with the new jobs. */
export async function rerunInputs(write: Write, reruns: Rerun[]): Promise<Enqueued[]> {
  const { db, dialect, now } = write;
  const ids = reruns.map(({ of }) => of);
  await hold(write, dialect.among(sql`id`, ids));
  const originals = new Map((await getProfileJobs(write, ids)).map((record) => [record.jobId, record]));
  const due = reruns.filter(({ of, as, after }) => {
    const original = originals.get(of);
    if (!original || original.inputId === null || !ENDED.includes(original.stage)) return false;
    return after === (as === "restart" ? original.restartedBy : original.replayedBy);
  });
  if (due.length === 0) return [];

  const made = (await receiveInputs(
    write,
    due.map(({ arrival }) => arrival),
  )) as Enqueued[];
  const given = dialect.given(
    { id: "integer", restart: "integer", replay: "integer", settled: "integer" },
    due.map(({ of, as }, at) => {
      const id = made[at]?.id as number;
      return as === "replay"
        ? [of, null, id, null]
        : [of, id, null, originals.get(of)?.stage === "broken" ? now : null];
    }),
  );
  await db.run(sql`
    update profile_jobs set restarted_by = coalesce(given.restart, restarted_by),
      replayed_by = coalesce(given.replay, replayed_by), settled_at = coalesce(given.settled, settled_at)
    from ${given} where job_id = given.id`);
  const replaced = due.filter(({ of, cancelBroken }) => cancelBroken && originals.get(of)?.stage === "broken");
  if (replaced.length > 0) await cancel(write, { ids: replaced.map(({ of }) => of) });
  return made;
}

/** One batch of a deferred restart. Without `last`, it is the final one. */
export function rerunInTurn(write: Write, reruns: Rerun[], turn: Turn, last: number | undefined): Promise<void> {
  return takeTurn(write, turn, async () => ({ count: (await rerunInputs(write, reruns)).length, last }));
}

export const weightOfReruns = (reruns: Rerun[]): number => 1000 * reruns.length;
