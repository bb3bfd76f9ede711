/** A waiting job stands for work that other jobs do, such as the run of a flow. Its attempt lasts until that is over. */
import type { JobError } from "@millrace/sdk/api";
import { sql } from "drizzle-orm";
import { jobs } from "../schema.ts";
import type { Write } from "../write.ts";
import { givingUpKeys } from "./broken-keys.ts";
import { touchKeys } from "./lock-line.ts";
import { account, hold, idsOf, move, type Standing } from "./move.ts";
import { recordSetbacks } from "./setback.ts";

/** Until the job ends, its output is what its thread returned, for its watchers to read. */
export async function beginWaiting(
  write: Write,
  begun: { job: Standing; startedAt: number | null; output: string }[],
): Promise<void> {
  if (begun.length === 0) return;
  const given = write.dialect.given(
    { id: "integer", started_at: "integer", output: "text" },
    begun.map(({ job, startedAt, output }) => [job.id, startedAt, output]),
  );
  await write.db.run(sql`
    update jobs set stage = 'waiting', lease = null, running = 0, started_at = given.started_at, output = given.output
    from ${given} where jobs.id = given.id`);
  account(
    write,
    begun.map(({ job }) => job),
    "waiting",
  );
}

/** The output is JSON. An error breaks the job, whatever attempts it has left. */
export type WaitingEnd = { id: number } & ({ output: string } | { error: JobError });

/** Passes over the jobs that are not waiting. */
export async function endWaiting(write: Write, ends: WaitingEnd[]): Promise<void> {
  if (ends.length === 0) return;
  const { db, dialect, now } = write;
  const endOf = new Map(ends.map((end) => [end.id, end]));
  const held = await hold(write, sql`${dialect.among(jobs.id, idsOf(ends))} and stage || '' = 'waiting'`);
  const givingUp = await givingUpKeys(
    write,
    held.filter(({ id }) => "error" in (endOf.get(id) as WaitingEnd)),
  );
  const done: Standing[] = [];
  const broken: Parameters<typeof recordSetbacks>[1] = [];
  const outputs = held.map((job) => {
    const end = endOf.get(job.id) as WaitingEnd;
    if ("output" in end) {
      done.push(job);
      return [job.id, end.output];
    }
    const setback = { kind: "failed", error: end.error, retryIn: null, holdKey: !givingUp.has(job.id) } as const;
    broken.push({ job, startedAt: job.startedAt, endedAt: now, setback });
    return [job.id, null];
  });
  if (held.length === 0) return;
  await db.run(sql`
    update jobs set output = given.output from ${dialect.given({ id: "integer", output: "text" }, outputs)}
    where jobs.id = given.id`);
  await recordSetbacks(write, broken);
  await move(write, done, "succeeded", { lockTurn: null, attempts: sql`attempts + 1`, error: null, endedAt: now });
  touchKeys(write, done);
}
