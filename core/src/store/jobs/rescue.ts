import { and, eq, inArray, lte, ne, sql } from "drizzle-orm";
import { IS_ALIVE } from "../nodes.ts";
import { jobs, nodes } from "../schema.ts";
import type { Write } from "../write.ts";
import { givingUpKeys } from "./broken-keys.ts";
import { hold, idsOf, type Standing } from "./move.ts";
import { recordSetbacks, type Setback } from "./setback.ts";

/** A job that takes its whole node down would otherwise do so for ever. */
export const MAX_RESCUES = 20;

/**
 * Declares dead the other nodes that have been silent for `silence` milliseconds, or all of them if that is null, and
 * hands back, uncharged, every job whose lease is no live node's. Answers with their number.
 */
export async function rescue(write: Write, ownLease: number, silence: number | null): Promise<number> {
  const { db, dialect, now } = write;
  const { changed } = await db
    .update(nodes)
    .set({ state: "dead" })
    .where(
      and(IS_ALIVE, ne(nodes.lease, ownLease), silence === null ? undefined : lte(nodes.heartbeatAt, now - silence)),
    );
  if (changed > 0) write.notify({ type: "nodes" });

  // Found first and locked afterwards: a lease that has ended stays so, while a job may change hands in between.
  const liveLeases = db.select({ lease: nodes.lease }).from(nodes).where(IS_ALIVE);
  const ended = await db.values<[number]>(
    sql`select distinct lease from jobs where stage = 'claimed' and lease not in ${liveLeases}`,
  );
  if (ended.length === 0) return 0;
  const orphans = await hold(write, and(eq(jobs.stage, "claimed"), inArray(jobs.lease, ended.flat())));
  await db
    .update(jobs)
    .set({ rescues: sql`rescues + 1` })
    .where(dialect.among(jobs.id, idsOf(orphans)));
  const breaks = ({ rescues }: Standing): boolean => rescues + 1 >= MAX_RESCUES;
  const givingUp = await givingUpKeys(write, orphans.filter(breaks));
  await handBack(write, orphans, (job) => {
    if (!breaks(job)) return { kind: "interrupted", error: { message: `node "${job.node}" was lost` } };
    const message = `${MAX_RESCUES} nodes were lost while they held this job, so it may be what ends them`;
    return { kind: "failed", error: { message }, retryIn: null, holdKey: !givingUp.has(job.id) };
  });
  return orphans.length;
}

/** Hands back what a node claimed without learning of it, because the answer to a commit was lost. */
export async function releaseUnheld(write: Write, lease: number, heldIds: number[]): Promise<void> {
  const held = new Set(heldIds);
  const claimed = await hold(write, and(eq(jobs.stage, "claimed"), eq(jobs.lease, lease)));
  await handBack(
    write,
    claimed.filter(({ id }) => !held.has(id)),
    () => ({ kind: "interrupted" }),
  );
}

function handBack(write: Write, held: Standing[], setbackOf: (job: Standing) => Setback): Promise<void> {
  return recordSetbacks(
    write,
    held.map((job) => ({
      job,
      startedAt: job.running ? job.startedAt : null,
      endedAt: write.now,
      setback: setbackOf(job),
    })),
  );
}
