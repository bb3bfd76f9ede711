import { sql } from "drizzle-orm";
import type { Cell } from "../../../store/database.ts";
import { insertion } from "../../../store/insertion.ts";
import { cancel } from "../../../store/jobs/cancel.ts";
import { type Enqueued, enqueue } from "../../../store/jobs/enqueue.ts";
import { retry } from "../../../store/jobs/retry.ts";
import type { Write } from "../../../store/write.ts";
import type { Start } from "../seams.ts";
import { RULES } from "../watcher-name.ts";
import type { ruleOccurrences } from "./schema.ts";
import { latestVersionOf, namesGiven } from "./standings.ts";

/** One occurrence that started, or several in a row that did not. */
export type Entry = Omit<typeof ruleOccurrences.$inferSelect, "rule" | "jobId" | "moreJobs">;

export interface Run {
  entry: Entry;
  starts: Start[];
  retries?: number[];
  /** A run by hand belongs to no cycle, and one of `run-all` is never replaced. */
  kind: "usual" | "by-hand" | "catching-up";
}

/** What a node has decided for one rule, and the `turn` and `latestVersion` of the standing that it decided on. */
export interface Decision {
  name: string;
  turn: number;
  latestVersion: number;
  /** Absent: it stays as it is. `holdsSince` is the standing's `ends` if a run is held back. */
  next?: { state: string; version: number; holdsSince: number | null };
  usedDay: number | null;
  runs: Run[];
  passed: Entry[];
  cancel: number[];
}

/** Takes each decision whose standing still holds, with its jobs. Gives their ids, or null for one that came too late. */
export async function recordRuleTurns(write: Write, decisions: Decision[]): Promise<(number[] | null)[]> {
  const taken = await stillStanding(write, decisions);
  const retries = taken.flatMap(({ runs }) => runs.flatMap((run) => run.retries ?? []));
  if (retries.length > 0) await retry(write, { ids: retries });
  const starts = taken.flatMap(({ runs }) => runs.flatMap((run) => run.starts));
  const jobs = starts.map(({ job }) => ({ ...job, watchers: [...(job.watchers ?? []), RULES] }));
  const added = (jobs.length > 0 ? (await enqueue(write, [jobs]))[0] : []) as Enqueued[];
  const ids = new Map<Start, number>(starts.map((start, at) => [start, (added[at] as Enqueued).id]));
  const newIdsOf = ({ starts }: Run): number[] => starts.map((start) => ids.get(start) as number);
  const idsOf = (run: Run): number[] => [...(run.retries ?? []), ...newIdsOf(run)];
  for (const [{ effect }, jobId] of ids) if (effect) write.untold.effects.push({ ...effect, jobId });

  await addRuns(write, taken, newIdsOf);
  await addEntries(write, taken, idsOf);
  await updateStates(write, taken, idsOf);
  const replaced = taken.flatMap((decision) => decision.cancel);
  if (replaced.length > 0) await cancel(write, { ids: replaced });
  // This also wakes a rule whose held run waits for a job that has ended since its standing was read.
  if (taken.length > 0) write.notify({ type: "changed", what: RULES });

  const answers = new Map(taken.map((decision) => [decision, decision.runs.flatMap(idsOf)]));
  return decisions.map((decision) => answers.get(decision) ?? null);
}

type IdsOf = (run: Run) => number[];

async function stillStanding(write: Write, decisions: Decision[]): Promise<Decision[]> {
  const { db, dialect } = write;
  const first = decisions.flatMap(({ name, turn }) => (turn === 0 ? [name] : [])).sort();
  if (first.length > 0) {
    await db.run(sql`
      insert into rule_states (name) select name from ${namesGiven(write, first)} where true on conflict do nothing`);
  }
  const names = decisions.map(({ name }) => name);
  const rows = await db.values<[string]>(sql`
    select name || ' ' || turn || ' ' || ${latestVersionOf(sql`rule_states.name`)} from rule_states
    where name in (select name from ${namesGiven(write, names)}) order by name ${dialect.forUpdate}`);
  const current = new Set(rows.map(([text]) => text));
  return decisions.filter(({ name, turn, latestVersion }) => current.has(`${name} ${turn} ${latestVersion}`));
}

// biome-ignore format: a table
const RUN = {
  job_id: "integer", rule: "text", due_at: "integer", serial: "integer", cycle_day: "integer", node: "text", catches_up: "integer",
} as const;

async function addRuns(write: Write, taken: Decision[], idsOf: IdsOf): Promise<void> {
  const rows = taken.flatMap(({ name, runs }) =>
    runs.flatMap((run) => {
      const { dueAt, serial, cycleDay } = run.entry;
      const [day, catchesUp] = [run.kind === "by-hand" ? null : cycleDay, Number(run.kind === "catching-up")];
      return idsOf(run).map((id, at) => [id, name, dueAt, serial, day, run.starts[at]?.node ?? null, catchesUp]);
    }),
  );
  if (rows.length === 0) return;
  await write.db.run(insertion(write, "rule_runs", RUN, rows));
}

// biome-ignore format: a table
const ENTRY = {
  rule: "text", due_at: "integer", serial: "integer", last_due_at: "integer", count: "integer", cycle_day: "integer",
  outcome: "text", reason: "text", message: "text", job_id: "integer", more_jobs: "text",
} as const;

/** Should an occurrence ever be started twice, its key fails the transaction, and the second job with it. */
async function addEntries(write: Write, taken: Decision[], idsOf: IdsOf): Promise<void> {
  const cells = (name: string, entry: Entry, [jobId = null, ...more]: (number | null)[] = []): Cell[] => {
    const { dueAt, serial, lastDueAt, count, cycleDay, outcome, reason, message } = entry;
    const moreJobs = more.length > 0 ? JSON.stringify(more) : null;
    return [name, dueAt, serial, lastDueAt, count, cycleDay, outcome, reason, message, jobId, moreJobs];
  };
  const insert = (rows: Cell[][]) => insertion(write, "rule_occurrences", ENTRY, rows);

  const started = taken.flatMap(({ name, runs }) => runs.map((run) => cells(name, run.entry, idsOf(run))));
  if (started.length > 0) await write.db.run(insert(started));
  const passed = taken.flatMap(({ name, passed }) => passed.map((entry) => cells(name, entry)));
  if (passed.length === 0) return;
  await write.db.run(sql`${insert(passed)} where true on conflict (rule, due_at, serial)
    do update set last_due_at = excluded.last_due_at, count = excluded.count, message = excluded.message
    where rule_occurrences.job_id is null`);
}

// biome-ignore format: a table
const STATE = {
  name: "text", state: "text", version: "integer", holds_since: "integer", used_day: "integer", due_at: "integer", job_id: "integer",
} as const;

async function updateStates({ db, dialect }: Write, taken: Decision[], idsOf: IdsOf): Promise<void> {
  const rows = taken.map(({ name, next, usedDay, runs }) => {
    const last = runs.at(-1);
    const run = last ? [last.entry.dueAt, idsOf(last)[0] as number] : [null, null];
    return [name, next?.state ?? null, next?.version ?? null, next?.holdsSince ?? null, usedDay, ...run];
  });
  if (rows.length === 0) return;
  await db.run(sql`
    update rule_states set turn = turn + 1, used_day = given.used_day,
      state = coalesce(given.state, rule_states.state), version = coalesce(given.version, rule_states.version),
      holds_since = case when given.state is null then rule_states.holds_since else given.holds_since end,
      run_due_at = coalesce(given.due_at, run_due_at), run_job_id = coalesce(given.job_id, run_job_id)
    from ${dialect.given(STATE, rows)} where rule_states.name = given.name`);
}

/** For a rule that was deleted. Its occurrences stay until they expire, and its jobs go on. */
export async function forgetRule(write: Write, name: string, deletedAs: number): Promise<void> {
  const { changed } = await write.db.run(sql`
    delete from rule_states where name = ${name} and coalesce(version, 0) < ${deletedAs}`);
  if (changed > 0) await write.db.run(sql`delete from rule_runs where rule = ${name}`);
}
