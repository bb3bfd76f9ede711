import { sql } from "drizzle-orm";
import { byKind } from "../lanes.ts";
import type { Fenced, Kind } from "../records.ts";
import { jobs } from "../schema.ts";
import type { Write } from "../write.ts";
import { enqueue, type NewJob } from "./enqueue.ts";
import type { KeyConflict } from "./idempotency.ts";
import { touchKeys } from "./lock-line.ts";
import { hold, idsOf, type Standing } from "./move.ts";
import { recordSetbacks, type Setback } from "./setback.ts";
import { beginWaiting } from "./waiting.ts";
import { noteChanges, noteEffects } from "./watch.ts";

export interface Success {
  kind: "succeeded";
  /** JSON. */
  output: string;
  children?: NewJob[];
  /** By the name of the feature that writes them. */
  effects?: Record<string, unknown[]>;
  /** The job is not over: it waits, with no thread, for `endWaiting`. */
  waits?: boolean;
}

/** How one claim ended. */
export interface Ending<Outcome = Success | Setback> extends Fenced, Kind {
  lockKey: string | null;
  /** A job that has watchers has terms too. */
  terms?: string | null;
  /** Null if the job never started. */
  startedAt: number | null;
  endedAt: number;
  outcome: Outcome;
}

/**
 * Records outcomes, each only if its claim is still the job's current one, so that sending one twice or late does
 * nothing. Answers with the successes that were not recorded because a child's idempotency key is taken.
 */
export async function finish(write: Write, endings: Ending[]): Promise<{ id: number; conflict: KeyConflict }[]> {
  const plain: Ending<Success>[] = [];
  const others: Ending[] = [];
  for (const ending of endings) {
    if (isPlain(ending)) plain.push(ending as Ending<Success>);
    else others.push(ending);
  }

  const refused: { id: number; conflict: KeyConflict }[] = [];
  if (others.length > 0) {
    const held = new Map((await hold(write, write.dialect.among(jobs.id, idsOf(others)))).map((job) => [job.id, job]));
    const parents: { ending: Ending<Success>; job: Standing }[] = [];
    const setbacks: Parameters<typeof recordSetbacks>[1] = [];
    for (const ending of others) {
      const job = held.get(ending.id);
      if (!job || job.lease === null || job.fence !== ending.fence) continue;
      held.delete(ending.id);
      const { startedAt, endedAt, outcome } = ending;
      if (outcome.kind !== "succeeded") setbacks.push({ job, startedAt, endedAt, setback: outcome });
      else if (outcome.waits && job.stopRequested)
        setbacks.push({ job, startedAt, endedAt, setback: { kind: "cancelled" } });
      else parents.push({ ending: ending as Ending<Success>, job });
    }
    await recordSetbacks(write, setbacks);

    const answers = await enqueue(
      write,
      parents.map(({ ending }) => ending.outcome.children ?? []),
    );
    const waiting: typeof parents = [];
    for (const [index, { ending, job }] of parents.entries()) {
      const answer = answers[index];
      if (!Array.isArray(answer)) {
        refused.push({ id: job.id, conflict: answer as KeyConflict });
        continue;
      }
      noteEffects(write, job.id, ending.outcome.effects);
      if (ending.outcome.waits) waiting.push({ ending, job });
      else {
        plain.push(ending);
        noteChanges(write, [job], "succeeded");
      }
    }
    await beginWaiting(
      write,
      waiting.map(({ job, ending: { startedAt, outcome } }) => ({ job, startedAt, output: outcome.output })),
    );
  }

  for (const same of byKind(plain)) await recordSuccesses(write, same);
  return refused;
}

/** A success that asks for nothing but a change of its own row. */
const isPlain = ({ outcome, terms }: Ending): boolean =>
  outcome.kind === "succeeded" && !terms && !outcome.children && !outcome.effects && !outcome.waits;

async function recordSuccesses(write: Write, same: [Ending<Success>, ...Ending<Success>[]]): Promise<void> {
  const given = write.dialect.given(
    { id: "integer", fence: "integer", started_at: "integer", ended_at: "integer", output: "text" },
    same.map(({ id, fence, startedAt, endedAt, outcome }) => [id, fence, startedAt, endedAt, outcome.output]),
  );
  const { changed } = await write.db.run(sql`
    update jobs set stage = 'succeeded', lease = null, running = 0, lock_turn = null, attempts = attempts + 1,
      error = null, started_at = given.started_at, ended_at = given.ended_at, output = given.output
    from ${given} where jobs.id = given.id and jobs.fence = given.fence and jobs.lease is not null`);
  write.moved(same[0], "claimed", "succeeded", changed === same.length ? idsOf(same) : [], changed);
  touchKeys(write, same);
}
