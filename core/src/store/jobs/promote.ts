import { sql } from "drizzle-orm";
import type { Session } from "../database.ts";
import { jobs } from "../schema.ts";
import type { Write } from "../write.ts";
import { admit } from "./lock-line.ts";
import { hold } from "./move.ts";

const BATCH = 2000;

/** Lets a batch of scheduled jobs go whose time has come, and answers with the next time, which may have come too. */
export async function promote(write: Write): Promise<number | null> {
  const { dialect, now } = write;
  const first = sql`
    select id from jobs where stage || '' = 'scheduled' and run_at <= ${now}
    order by run_at, id limit ${BATCH}`;
  const held = await hold(write, dialect.among(jobs.id, first));
  const due = held.filter(({ stage, runAt }) => stage === "scheduled" && runAt <= now);
  await admit(
    write,
    due.sort((a, b) => a.runAt - b.runAt),
  );
  return nextDueAt(write);
}

export async function nextDueAt({ db }: Session): Promise<number | null> {
  const [next] = await db.values<[number]>(sql`
    select run_at from jobs where stage || '' = 'scheduled' order by run_at, id limit 1`);
  return next?.[0] ?? null;
}
