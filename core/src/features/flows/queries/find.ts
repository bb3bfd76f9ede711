import type { RunState } from "@millrace/sdk/api";
import { and, count, desc, eq, getTableColumns, inArray, lt, type SQL, sql } from "drizzle-orm";
import type { Session } from "../../../store/database.ts";
import { batches, runs } from "./schema.ts";
import type { Run } from "./tree.ts";

const RUNS_IN_A_BATCH = 100;

/** The key is JSON. */
export type RunRecord = Run & { batchKey: string | null };

export interface RunFilter {
  flow?: string;
  state?: RunState;
  batch?: number;
}

/** One that has outlived its `keep` is not found, since its sweeping may have begun. */
function selectRuns({ db, now }: Session, where: SQL | undefined) {
  return db
    .select({ ...getTableColumns(runs), batchKey: batches.name })
    .from(runs)
    .leftJoin(batches, eq(batches.id, runs.batchId))
    .where(and(where, sql`coalesce(expires_at, ${now + 1}) > ${now}`));
}

export async function getRun(session: Session, id: number): Promise<RunRecord | undefined> {
  return (await selectRuns(session, eq(runs.id, id)))[0];
}

/** Newest first. */
export function listRuns(session: Session, filter: RunFilter, limit: number, before?: number): Promise<RunRecord[]> {
  const { flow, state, batch } = filter;
  const where = and(
    flow === undefined ? undefined : eq(runs.flow, flow),
    state === undefined ? undefined : eq(runs.state, state),
    batch === undefined ? undefined : eq(runs.batchId, batch),
    before === undefined ? undefined : lt(runs.id, before),
  );
  return selectRuns(session, where).orderBy(desc(runs.id)).limit(limit);
}

export type BatchRecord = typeof batches.$inferSelect & { runs: RunRecord[] };

/** Newest first. */
export async function listBatches(
  session: Session,
  key: string | undefined,
  limit: number,
  before = Number.MAX_SAFE_INTEGER,
): Promise<BatchRecord[]> {
  const found = await session.db
    .select()
    .from(batches)
    .where(and(lt(batches.id, before), key === undefined ? undefined : eq(batches.name, JSON.stringify(key))))
    .orderBy(desc(batches.id))
    .limit(limit);
  const records: BatchRecord[] = [];
  for (const batch of found)
    records.push({ ...batch, runs: await listRuns(session, { batch: batch.id }, RUNS_IN_A_BATCH) });
  return records;
}

export interface FlowStanding {
  running: number;
  broken: number;
  lastRun?: RunRecord;
}

export async function flowStandings(session: Session, flows: string[]): Promise<FlowStanding[]> {
  const { db, dialect } = session;
  if (flows.length === 0) return [];
  const counted = await db
    .select({ flow: runs.flow, state: runs.state, runs: count() })
    .from(runs)
    .where(inArray(runs.state, ["running", "broken"]))
    .groupBy(runs.state, runs.flow);
  const counts = new Map(counted.map(({ flow, state, runs }) => [`${state} ${flow}`, runs]));
  const given = dialect.given(
    { name: "text" },
    flows.map((flow) => [flow]),
  );
  const newest = sql`select (select max(id) from runs as own where own.flow = given.name) from ${given}`;
  const last = new Map((await selectRuns(session, dialect.among(runs.id, newest))).map((run) => [run.flow, run]));
  return flows.map((flow) => ({
    running: counts.get(`running ${flow}`) ?? 0,
    broken: counts.get(`broken ${flow}`) ?? 0,
    lastRun: last.get(flow),
  }));
}
