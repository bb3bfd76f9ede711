/** The parts and holders that one write has to do with, as it reads and saves them. */
import { getTableColumns, getTableName, type SQL, sql, type Table } from "drizzle-orm";
import type { Session } from "../../../store/database.ts";
import { groupBy } from "../../../store/group-by.ts";
import type { Write } from "../../../store/write.ts";
import type { PlannedStep } from "../plan.ts";
import { planOf } from "./plans.ts";
import { holders, type PartState, parts, runs } from "./schema.ts";

export type Run = typeof runs.$inferSelect;

export type Holder = typeof holders.$inferSelect & {
  /** One object for all the holders of a run. */
  run: Run;
  jobId: number | null;
  /** Those of its flow. */
  steps: PlannedStep[];
  /** By name, the small outputs of the steps that have succeeded in this write. */
  justEnded: Map<string, string>;
};

export interface Part {
  id: number;
  holderId: number;
  position: number;
  state: PartState;
  jobId: number | null;
  /** Of its job. */
  trusted: number | null;
  /** Of a step's job, if it is small. */
  output: string | null;
}

export const stepAt = ({ steps, step }: Holder, position: number): PlannedStep =>
  steps[step ?? position] as PlannedStep;

/** Selects the ids of the holders of some runs. */
export const holdersOfRuns = ({ dialect }: Session, ids: number[]): SQL =>
  sql`select id from run_holders where ${dialect.among(holders.runId, ids)}`;

/** A larger item or output stays out of jobs' terms, which travel with each claim. */
export const ifSmall = (column: string): string => `case when octet_length(${column}) <= 1024 then ${column} end`;

const OF_JOB = sql.raw(`run_parts.id, holder_id, position, state, job_id, trusted,
  case when item is null and mark is null then ${ifSmall("jobs.output")} end`);

export async function partsOfJobs({ db, dialect }: Session, jobIds: number[]): Promise<Map<number, Part>> {
  const rows = await db.values<[string]>(sql`
    select ${dialect.pack(OF_JOB)} from run_parts left join jobs on jobs.id = job_id
    where job_id is not null and ${dialect.among(parts.jobId, jobIds)}`);
  return new Map(
    rows.map(([text]) => {
      const [id, holderId, position, state, jobId, trusted, output] = JSON.parse(text);
      return [jobId, { id, holderId, position, state, jobId, trusted, output }];
    }),
  );
}

/** To fetch a whole row as one value. Column by column, this query would take a tenth of each step's time. */
function packed<Row>(table: Table): { columns: SQL; read(json: string): Row } {
  const fields = Object.entries(getTableColumns(table));
  return {
    columns: sql.raw(fields.map(([, { name }]) => `${getTableName(table)}.${name}`).join()),
    read: (json) =>
      Object.fromEntries(JSON.parse(json).map((value: unknown, at: number) => [fields[at]?.[0], value])) as Row,
  };
}

const HOLDER = packed<typeof holders.$inferSelect>(holders);
const RUN = packed<Run>(runs);

/** Those of the ids that are holders. */
export async function loadHolders(session: Session, ids: number[] | SQL): Promise<Map<number, Holder>> {
  const { db, dialect } = session;
  const rows = await db.values<[holder: string, run: string, jobId: number | null]>(sql`
    select ${dialect.pack(HOLDER.columns)} as holder, ${dialect.pack(RUN.columns)} as run,
      (select job_id from run_parts where run_parts.id = run_holders.id)
    from run_holders join runs on runs.id = run_id where ${dialect.among(holders.id, ids)}`);
  const loaded = new Map<number, Holder>();
  for (const same of groupBy(rows, ([, run]) => run)) {
    const run = RUN.read(same[0][1]);
    const plan = await planOf(session, run.plan);
    for (const [json, , jobId] of same) {
      const holder = HOLDER.read(json);
      loaded.set(holder.id, { ...holder, run, jobId, steps: plan[holder.flow] ?? [], justEnded: new Map() });
    }
  }
  return loaded;
}

/** Changes a part's state in memory, and its holder's counts with it. */
export function movePart(part: Pick<Part, "state">, holder: Holder | undefined, state: PartState): void {
  if (holder && part.state !== "pending" && part.state !== "ready") holder[part.state]--;
  if (holder && state !== "pending" && state !== "ready") holder[state]++;
  part.state = state;
}

/** One that has just succeeded gets its job's output. */
export async function saveParts(
  { db, dialect }: Write,
  changed: Pick<Part, "id" | "state" | "jobId">[],
): Promise<void> {
  if (changed.length === 0) return;
  const given = dialect.given(
    { id: "integer", state: "text", job_id: "integer" },
    changed.map(({ id, state, jobId }) => [id, state, jobId]),
  );
  await db.run(sql`
    update run_parts set state = given.state, job_id = given.job_id,
      output = case when given.state = 'succeeded' and run_parts.holder_id > 0
        then coalesce(run_parts.output, (select output from jobs where jobs.id = run_parts.job_id)) end
    from ${given} where run_parts.id = given.id`);
}

export async function saveHolders({ db, dialect }: Write, changed: Holder[]): Promise<void> {
  if (changed.length === 0) return;
  const given = dialect.given(
    { id: "integer", phase: "text", active: "integer", succeeded: "integer", broken: "integer", cancelled: "integer" },
    changed.map(({ id, phase, active, succeeded, broken, cancelled }) => [
      id,
      phase,
      active,
      succeeded,
      broken,
      cancelled,
    ]),
  );
  await db.run(sql`
    update run_holders set phase = given.phase, active = given.active, succeeded = given.succeeded,
      broken = given.broken, cancelled = given.cancelled
    from ${given} where run_holders.id = given.id`);
}
