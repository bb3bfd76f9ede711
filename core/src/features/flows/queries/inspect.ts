/** Reads a run's steps and items, with their jobs. */
import { and, between, eq, type SQL, sql } from "drizzle-orm";
import type { Session } from "../../../store/database.ts";
import type { Stage } from "../../../store/records.ts";
import { jobs } from "../../../store/schema.ts";
import { getRun, type RunRecord } from "./find.ts";
import { holders, type PartState, type Phase, parts } from "./schema.ts";
import { type Holder, holdersOfRuns, loadHolders, partsOfJobs, stepAt } from "./tree.ts";
import { parametersOf } from "./values.ts";

/** For the outputs, items and errors of one answer together. */
const MOST_BYTES = 12 * 2 ** 20;

export type Counts = Pick<Holder, "total" | "active" | "succeeded" | "broken" | "cancelled">;

export type PartRecord = Pick<
  typeof parts.$inferSelect,
  "position" | "state" | "jobId" | "mark" | "item" | "output"
> & {
  step: { name: string; activity?: string; flow?: string; after: string[]; forEach: boolean };
  isItem: boolean;
  /** That of its holder. */
  phase: Phase;
  job: { stage: Stage; running: number; error: string | null; startedAt: number | null; endedAt: number | null } | null;
  counts: Counts | null;
  /** 0 if there was no room for its output, item and error. */
  fits: number;
};

async function partsOf({ db }: Session, holder: Holder, where: SQL | undefined): Promise<PartRecord[]> {
  const sizes = [parts.output, parts.item, jobs.error].map((column) => sql`coalesce(octet_length(${column}), 0)`);
  const fits = sql`sum(${sql.join(sizes, sql` + `)}) over (order by ${parts.id}) <= ${MOST_BYTES}`;
  const ifFits = (column: unknown) => sql<string | null>`case when ${fits} then ${column} end`;
  const { total, active, succeeded, broken, cancelled } = holders;
  const { stage, running, startedAt, endedAt } = jobs;
  const rows = await db
    .select({
      ...{ position: parts.position, state: parts.state, jobId: parts.jobId, mark: parts.mark },
      item: ifFits(parts.item),
      output: ifFits(parts.output),
      fits: sql<number>`case when ${fits} then 1 else 0 end`,
      job: { stage, running, startedAt, endedAt, error: ifFits(jobs.error) },
      counts: { total, active, succeeded, broken, cancelled },
    })
    .from(parts)
    .leftJoin(jobs, eq(jobs.id, parts.jobId))
    .leftJoin(holders, eq(holders.id, parts.id))
    .where(where)
    .orderBy(parts.id);
  return rows.map((row) => {
    const { name, activity, flow, after, each } = stepAt(holder, row.position);
    const isItem = holder.step !== null;
    const names = isItem ? [] : after.map((position) => stepAt(holder, position).name);
    const step = { name, activity, flow, after: names, forEach: each !== undefined };
    return { ...row, step, isItem, phase: holder.phase } as PartRecord;
  });
}

const range = ({ firstPart, total }: Holder, from = 0, limit = total): SQL =>
  between(parts.id, firstPart + from, firstPart + Math.min(total, from + limit) - 1);

export interface RunDetail {
  run: RunRecord;
  /** JSON, as is the error. */
  parameters: string;
  error: string | null;
  counts: Counts;
  steps: PartRecord[];
}

export async function inspectRun(session: Session, id: number): Promise<RunDetail | undefined> {
  // The run comes first, so that on a cluster its steps are never behind its state.
  const run = await getRun(session, id);
  const root = run && (await loadHolders(session, [run.root])).get(run.root);
  if (!root) return undefined;
  const [job] = await session.db.select({ error: jobs.error }).from(jobs).where(eq(jobs.id, id));
  const { total, active, succeeded, broken, cancelled } = root;
  return {
    run,
    parameters: (await parametersOf(session, run.root)) ?? "{}",
    error: job?.error ?? null,
    counts: { total, active, succeeded, broken, cancelled },
    steps: await partsOf(session, root, range(root)),
  };
}

export interface PartsWanted {
  /** The job of a sub-flow or a forEach. The default is the run's own. */
  of?: number;
  state?: PartState;
  from: number;
  limit: number;
}

/** Nothing if that job has no parts in this run. */
export async function listParts(
  session: Session,
  run: Pick<RunRecord, "id" | "root">,
  { of, state, from, limit }: PartsWanted,
): Promise<PartRecord[] | undefined> {
  const id = of === undefined ? run.root : (await partsOfJobs(session, [of])).get(of)?.id;
  const holder = id === undefined ? undefined : (await loadHolders(session, [id])).get(id);
  if (holder?.runId !== run.id) return undefined;
  if (state === undefined) return partsOf(session, holder, range(holder, from, limit));
  const page = sql`
    select id from run_parts where holder_id = ${id} and state = ${state} and position >= ${from}
    order by position limit ${limit}`;
  return partsOf(session, holder, session.dialect.among(parts.id, page));
}

/** A job of the run that has not ended, if there is one. */
export async function activeJobOfRun(session: Session, id: number): Promise<number | undefined> {
  const [part] = await session.db
    .select({ jobId: parts.jobId })
    .from(parts)
    .where(and(session.dialect.among(parts.holderId, holdersOfRuns(session, [id])), eq(parts.state, "active")))
    .limit(1);
  return part?.jobId ?? undefined;
}
