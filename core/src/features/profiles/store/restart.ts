import { sql } from "drizzle-orm";
import { cancel } from "../../../store/jobs/cancel.ts";
import type { Enqueued } from "../../../store/jobs/enqueue.ts";
import { hold } from "../../../store/jobs/move.ts";
import { ENDED } from "../../../store/records.ts";
import type { Write } from "../../../store/write.ts";
import { type Turn, takeTurn } from "../../deferred/operations.ts";
import { getProfileJobs, type ProfileJobRecord } from "./find.ts";
import { isGivenUp } from "./given-up.ts";
import { type Arrival, receiveInputs } from "./receive.ts";
import { latestHeirs, markReplayed, markRestarted, type Succession } from "./succession.ts";

/** A new job on the backup of another. It is left out unless that one is still as the node saw it. */
export interface Rerun {
  of: number;
  as: "restart" | "replay";
  /** The other's `restartedBy` or `replayedBy`. */
  after: number | null;
  arrival: Arrival;
  cancelBroken?: boolean;
}

/** Answers with the new jobs. Those whose place they take can no longer be retried. */
export async function rerunInputs(write: Write, reruns: Rerun[]): Promise<Enqueued[]> {
  const unchanged = await stillDue(write, reruns);
  const heirs = await latestHeirs(
    write,
    unchanged.flatMap(({ as, original }) => (as === "restart" ? [original] : [])),
  );
  const covered = new Set([...heirs.values()].flat().map(({ jobId }) => jobId));
  const due = unchanged.filter(({ of }) => !covered.has(of));
  if (due.length === 0) return [];

  const made = (await receiveInputs(
    write,
    due.map(({ arrival }) => arrival),
  )) as Enqueued[];
  const restarted: Succession[] = [];
  const unwanted: number[] = [];
  for (const [at, { as, original, cancelBroken }] of due.entries()) {
    const successor = made[at]?.id as number;
    if (as === "replay") await markReplayed(write, { earlier: original, successor });
    else {
      for (const earlier of [original, ...(heirs.get(original.jobId) ?? [])]) {
        restarted.push({ earlier, successor });
        if (cancelBroken && earlier.stage === "broken") unwanted.push(earlier.jobId);
      }
    }
  }
  await markRestarted(write, restarted);
  if (unwanted.length > 0) await cancel(write, { ids: unwanted });
  return made;
}

/** Those whose originals, now held, are as the node saw them. */
async function stillDue(write: Write, reruns: Rerun[]): Promise<(Rerun & { original: ProfileJobRecord })[]> {
  const ids = reruns.map(({ of }) => of);
  const earlierReplays = reruns.flatMap(({ as, after }) => (as === "replay" && after !== null ? [after] : []));
  const held = await hold(write, write.dialect.among(sql`id`, [...ids, ...earlierReplays]));
  const givenUp = new Set(held.filter(isGivenUp).map(({ id }) => id));
  const originals = new Map((await getProfileJobs(write, ids)).map((record) => [record.jobId, record]));
  return reruns.flatMap((rerun) => {
    const { of, as, after } = rerun;
    const original = originals.get(of);
    if (!original || original.inputId === null || !ENDED.includes(original.stage)) return [];
    const { restartedBy, replayedBy } = original;
    const isDue =
      as === "restart"
        ? after === restartedBy
        : restartedBy === null && after === replayedBy && (after === null || givenUp.has(after));
    return isDue ? [{ ...rerun, original }] : [];
  });
}

/** One batch of a deferred restart. Without `last`, it is the final one. */
export function rerunInTurn(write: Write, reruns: Rerun[], turn: Turn, last: number | undefined): Promise<void> {
  return takeTurn(write, turn, async () => ({ count: (await rerunInputs(write, reruns)).length, last }));
}

export const weightOfReruns = (reruns: Rerun[]): number => 1000 * reruns.length;
