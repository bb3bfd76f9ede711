import { sql } from "drizzle-orm";
import { SYSTEM_QUEUE } from "../../kernel/queues/names.ts";
import { countLanes } from "../../store/jobs/counts.ts";
import { ENDED, STAGES } from "../../store/records.ts";
import { jobs } from "../../store/schema.ts";
import type { Write } from "../../store/write.ts";
import { linkTo } from "../alerts/operations.ts";
import { MAIL_SENDER, stuckMails } from "../mail/operations.ts";
import { report, reportJobs } from "./reports.ts";

const BATCH = 1000;

/** One batch of a round. `last` is the `past` of the next, if there can be one. */
export interface Looked {
  reported: number;
  last?: number;
}

/** A job's wait begins when it is reopened, or else at its first attempt; before that, when it is due. */
const SINCE = sql<number>`coalesce(
  reopened_at, (select min(attempts.started_at) from attempts where job_id = jobs.id), jobs.started_at, run_at)`;

/** Reports the jobs that have been unfinished since `cutoff`. */
export async function reportUnfinishedJobs(write: Write, cutoff: number, past: number): Promise<Looked> {
  const { db, dialect } = write;
  const all = await countLanes(write, { stages: STAGES.filter((stage) => !ENDED.includes(stage)) });
  const lanes = all.filter(({ queue }) => queue !== SYSTEM_QUEUE);
  if (lanes.length === 0) return { reported: 0 };
  const { id, activity, terms, createdAt } = jobs;
  const batch = await db
    .select({ id, activity, terms, createdAt, since: SINCE, opening: sql<number>`coalesce(reopened_at, 0)` })
    .from(jobs)
    .where(dialect.among(id, dialect.scan({ lanes, order: "asc", limit: BATCH, past })))
    .orderBy(sql`id + 0`);
  const stuck = batch.filter(({ since }) => since <= cutoff);
  const reported = await reportJobs(write, "jobs-unfinished", cutoff, stuck);
  // Ids rise with time, so a fresh backlog is not read.
  const goesOn = batch.length === BATCH && batch.some((job) => job.createdAt <= cutoff);
  return { reported, last: goesOn ? batch.at(-1)?.id : undefined };
}

export async function reportUnfinishedMails(write: Write, cutoff: number, past: number): Promise<Looked> {
  const stuck = await stuckMails(write, cutoff, past, BATCH);
  const message = JSON.parse(stuck[0]?.error ?? "null") ?? undefined;
  const alert = { kind: "mail-unfinished", key: String(cutoff), subject: MAIL_SENDER, message } as const;
  const reported = await report(write, alert, stuck, () => linkTo("mail", { state: "pending" }));
  return { reported, last: stuck.at(-1)?.id };
}
