/** How a run comes to be: with its job, or when the job that a rule made for it has worked out its parameters. */
import type { Trace } from "@millrace/sdk";
import type { StartedRun } from "@millrace/sdk/api";
import { eq } from "drizzle-orm";
import type { Terms } from "../../../kernel/jobs/terms.ts";
import type { Session } from "../../../store/database.ts";
import { enqueue, type NewJob } from "../../../store/jobs/enqueue.ts";
import type { KeyConflict } from "../../../store/jobs/idempotency.ts";
import { endWaiting } from "../../../store/jobs/waiting.ts";
import { jobs } from "../../../store/schema.ts";
import type { Write } from "../../../store/write.ts";
import type { StoredPlan } from "../plan.ts";
import { type BatchChoice, NO_SUCH_BATCH } from "../terms.ts";
import { addHolders } from "./hold.ts";
import { existingBatch, lockRuns, openBatch, takeNumbers, takeRevision } from "./numbers.ts";
import { savePlan } from "./plans.ts";
import { NO_HOLDER, parts, runs } from "./schema.ts";

export interface Opening {
  flow: string;
  version: number;
  plan: StoredPlan;
  /** JSON. */
  parameters: string;
  batch: BatchChoice;
  revision: "next" | number;
  /** Milliseconds. */
  keep: number;
  /** That of its own job, if that has run already. */
  trace?: Trace;
}

export async function runNumbers({ db }: Session, id: number): Promise<StartedRun | undefined> {
  const [row] = await db.select({ batchId: runs.batchId, revisionId: runs.revision }).from(runs).where(eq(runs.id, id));
  return row && { id: String(id), ...row };
}

const lacksBatch = async (write: Write, { batch }: Opening): Promise<boolean> =>
  typeof batch === "number" && !(await existingBatch(write, batch));

async function open(write: Write, id: number, opening: Opening): Promise<StartedRun> {
  const { db, now } = write;
  const { flow, version, plan, parameters, batch, keep, trace } = opening;
  const batchId = (await existingBatch(write, batch)) ?? (await openBatch(write, batch));
  const revision = await takeRevision(write, batchId, flow, opening.revision);
  const root = await takeNumbers(write, "parts", 1);
  const { trusted, owner, priority, place } = jobs;
  const [job] = await db
    .select({ trusted, owner, priority, place, terms: jobs.terms })
    .from(jobs)
    .where(eq(jobs.id, id));
  const { terms, ...inherited } = job as NonNullable<typeof job>;
  const { origin, occurrence, deadline, allow } = JSON.parse(terms ?? "{}") as Terms;

  await savePlan(write, plan);
  await db.insert(runs).values({
    ...{ id, flow, version, batchId, revision, root, keep, ...inherited },
    state: "running",
    plan: plan.hash,
    rule: origin?.rule,
    occurrence: occurrence && JSON.stringify(occurrence),
    folders: allow?.folders && JSON.stringify(allow.folders),
    createdAt: now,
    deadlineAt: deadline,
  });
  await db.insert(parts).values({ id: root, holderId: NO_HOLDER, position: 0, state: "active", awaits: 0, jobId: id });
  await addHolders(write, [{ id: root, run: { id, plan: plan.hash }, flow, parameters, trace }]);
  write.notify({ type: "changed", what: "runs" });
  return { id: String(id), batchId, revisionId: revision };
}

export type Refused = { refused: "no-batch" | "removed" } | KeyConflict;

/** A start that is refused, or that repeats an idempotency key, uses up no number. */
export async function startRun(write: Write, job: NewJob, opening: Opening): Promise<StartedRun | Refused> {
  await lockRuns(write);
  if (await lacksBatch(write, opening)) return { refused: "no-batch" };
  const [answer] = await enqueue(write, [[job]]);
  if (!Array.isArray(answer)) return answer as KeyConflict;
  const { id, stage } = answer[0] as (typeof answer)[number];
  const first = job.idempotency && (await runNumbers(write, id));
  if (first) return first;
  return stage === "ready" ? open(write, id, opening) : { refused: "removed" };
}

/** What activities asked for with `job.startFlow`. The job of one that cannot open breaks when it runs, and says why. */
export async function startFlow(
  write: Write,
  effects: { jobId: number; value: { job: NewJob; opening: Opening } }[],
): Promise<void> {
  for (const { jobId, value } of effects) {
    const job = { ...value.job, parentId: jobId };
    if ("refused" in (await startRun(write, job, value.opening))) await enqueue(write, [[job]]);
  }
}

export async function runBegun(write: Write, effects: { jobId: number; value: Opening }[]): Promise<void> {
  await lockRuns(write);
  for (const { jobId: id, value } of effects) {
    if (await lacksBatch(write, value))
      await endWaiting(write, [{ id, error: { message: `batch: ${NO_SUCH_BATCH}` } }]);
    else await open(write, id, value);
  }
}
