import type { JobState } from "@millrace/sdk/api";
import { and, eq, sql } from "drizzle-orm";
import { cancel } from "../../store/jobs/cancel.ts";
import type { JobFilter } from "../../store/jobs/filter.ts";
import { remove } from "../../store/jobs/remove.ts";
import { retry } from "../../store/jobs/retry.ts";
import type { Acted } from "../../store/jobs/selection.ts";
import type { Write } from "../../store/write.ts";
import { announce, UNFINISHED } from "./queries.ts";
import { changes } from "./schema.ts";

/** One batch of a change: the first of the jobs with ids above `after`, up to `upTo`. */
export interface Turn {
  change: number;
  after: number;
  upTo: number;
}

/**
 * Commits `work` together with the change's progress, so that a crash repeats nothing. It is left out if the change was
 * cancelled, or if another node has taken this turn.
 */
export async function takeTurn(write: Write, { change, after }: Turn, work: () => Promise<Acted>): Promise<void> {
  const { db, now } = write;
  const { changed } = await db
    .update(changes)
    .set({ state: "running", startedAt: sql`coalesce(started_at, ${now})` })
    .where(and(eq(changes.id, change), eq(changes.past, after), UNFINISHED));
  if (changed === 0) return;
  const { count, last } = await work();
  await db
    .update(changes)
    .set({
      done: sql`done + ${count}`,
      ...(last === undefined ? { state: "succeeded", endedAt: now } : { past: last }),
    })
    .where(eq(changes.id, change));
  announce(write);
}

const ACTIONS = { retry, cancel, remove };

export function changeJobs(
  write: Write,
  turn: Turn,
  action: keyof typeof ACTIONS,
  filter: JobFilter & { state: JobState },
): Promise<void> {
  return takeTurn(write, turn, () => ACTIONS[action](write, { filter, after: turn.after, upTo: turn.upTo }));
}
