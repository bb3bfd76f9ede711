import { and, eq, lte, min, sql } from "drizzle-orm";
import type { Session } from "../../store/database.ts";
import { idsOf } from "../../store/jobs/move.ts";
import { jobDeadlines, jobs } from "../../store/schema.ts";
import type { Write } from "../../store/write.ts";
import { reportedItems } from "../alerts/operations.ts";
import { closeReports, reportJobs, spentReports } from "./reports.ts";

const BATCH = 1000;

export async function nextDeadlineLook({ db }: Session): Promise<number | undefined> {
  return (await db.select({ at: min(jobDeadlines.lookAt) }).from(jobDeadlines))[0]?.at ?? undefined;
}

/** Looks at one batch of the deadlines whose time had come when the `round` began. */
export async function checkDeadlines(
  write: Write,
  round: number,
): Promise<{ looked: number; near: number; missed: number }> {
  const { db, dialect, now } = write;
  await dialect.exclude(db, "feature", ["alerts"]);
  const rows = await db
    .select()
    .from(jobDeadlines)
    .where(lte(jobDeadlines.lookAt, round))
    .orderBy(jobDeadlines.lookAt)
    .limit(BATCH);
  const dueAt = new Map(rows.map(({ jobId, dueAt }) => [jobId, dueAt]));
  const { id, stage, activity, endedAt, terms } = jobs;
  const found = await db
    .select({ id, stage, activity, endedAt, terms })
    .from(jobs)
    .where(dialect.among(id, [...dueAt.keys()]));
  const all = found.map((job) => {
    const done = job.stage === "succeeded" || job.stage === "cancelled";
    return {
      ...job,
      opening: 0,
      done,
      late: (done ? (job.endedAt as number) : now + 1) > (dueAt.get(job.id) as number),
    };
  });
  const near = all.filter(({ done, late }) => !done && !late);
  const missed = all.filter(({ late }) => late);

  await reportJobs(write, "deadline-near", round, near);
  await reportJobs(write, "deadline-missed", round, missed);
  await db
    .update(jobDeadlines)
    .set({ lookAt: sql`due_at` })
    .where(dialect.among(jobDeadlines.jobId, idsOf(near)));
  for (const { id } of near) dueAt.delete(id);
  await db.delete(jobDeadlines).where(dialect.among(jobDeadlines.jobId, [...dueAt.keys()]));

  // A warning whose jobs have missed their deadlines is over, and has not recovered.
  const warned = await db
    .delete(reportedItems)
    .where(and(eq(reportedItems.kind, "deadline-near"), dialect.among(reportedItems.itemId, idsOf(missed))))
    .returning({ alertId: reportedItems.alertId });
  const outdone = new Set(warned.map(({ alertId }) => alertId));
  await closeReports(
    write,
    (await spentReports(write, ["deadline-near"])).filter((each) => outdone.has(each)),
    true,
  );
  return { looked: rows.length, near: near.length, missed: missed.length };
}
