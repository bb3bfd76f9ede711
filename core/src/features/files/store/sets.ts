import type { SetState } from "@millrace/sdk/api";
import type { Disposal, Disposed, Groups } from "@millrace/sdk/folder";
import { eq, sql } from "drizzle-orm";
import type { JobWithTerms } from "../../../kernel/jobs/terms.ts";
import { SYSTEM_QUEUE } from "../../../kernel/queues/names.ts";
import type { Session } from "../../../store/database.ts";
import { insertion } from "../../../store/insertion.ts";
import { type Enqueued, enqueue } from "../../../store/jobs/enqueue.ts";
import { touchKeys } from "../../../store/jobs/lock-line.ts";
import type { EffectWriter, JobEvent, Watcher } from "../../../store/jobs/watch.ts";
import { jobs } from "../../../store/schema.ts";
import type { Write } from "../../../store/write.ts";
import { FILES, FINISH, groupKeyOf, keyOf } from "../keys.ts";
import { type Found, seenFrom } from "./entries.ts";
import { fileSets } from "./schema.ts";

export type SetRecord = typeof fileSets.$inferSelect;

/** A set as it is reserved with its job. */
export interface NewSet {
  rule: string;
  node: string;
  groups: Groups;
  cycleDay: number;
  byHand: boolean;
  disposal?: Omit<Disposal, "signal">;
  fresh: { path: string; pathIndex: number; hash: string; size: number; stamp: string; found: Found }[];
  /** The entries that it takes over from earlier sets. */
  siblings: number[];
}

// biome-ignore format: a table
const SET = {
  job_id: "integer", rule: "text", group_key: "text", cycle_day: "integer", by_hand: "integer", state: "text", '"groups"': "text",
  disposal: "text",
} as const;
// biome-ignore format: a table
const FILE = {
  id: "integer", rule: "text", path_key: "text", hash: "text", set_id: "integer", path_index: "integer", node: "text",
  size: "integer", stamp: "text", taken_at: "integer", path: "text", found: "text",
} as const;

export const reserveSets: EffectWriter<NewSet> = async (write, sets) => {
  const { db, dialect, now } = write;
  const setRows = sets.map(({ jobId, value: { rule, groups, cycleDay, byHand, disposal } }) => {
    const json = [JSON.stringify(groups), disposal ? JSON.stringify(disposal) : null];
    return [jobId, rule, groupKeyOf(groups), cycleDay, Number(byHand), "running", ...json];
  });
  await db.run(insertion(write, "file_sets", SET, setRows));

  const fresh = sets.flatMap(({ jobId, value }) => value.fresh.map((file) => ({ ...file, jobId, set: value })));
  const ids = await dialect.reserveIds(db, fresh.length);
  const rows = fresh.map(({ set, jobId, path, pathIndex, hash, size, stamp, found }, index) => {
    const json = [JSON.stringify(path), JSON.stringify(found)];
    return [ids[index] as number, set.rule, keyOf(path), hash, jobId, pathIndex, set.node, size, stamp, now, ...json];
  });
  await db.run(sql`
    ${insertion(write, "taken_files", FILE, rows)} where true
    on conflict (rule, path_key, hash) do update set id = excluded.id, set_id = excluded.set_id,
      path_index = excluded.path_index, node = excluded.node, stamp = excluded.stamp, taken_at = excluded.taken_at,
      found = excluded.found, again = null, forgotten = 0, gone_at = null`);

  const siblings = sets.flatMap(({ jobId, value }) => value.siblings.map((id) => [id, jobId]));
  if (siblings.length > 0) {
    await db.run(sql`
      update taken_files set set_id = given.job_id, again = null
      from ${dialect.given({ id: "integer", job_id: "integer" }, siblings)} where taken_files.id = given.id`);
  }
  // `cycle` goes by the sets of the present cycle, so only an earlier one can go once its files are in later sets.
  for (const [rule, cycleDay] of new Map(sets.map(({ value }) => [value.rule, value.cycleDay]))) {
    await db.run(sql`
      delete from file_sets where rule = ${rule} and cycle_day between ${cycleDay - 40} and ${cycleDay - 1}
        and not exists (select 1 from taken_files where set_id = file_sets.job_id)`);
  }
};

const STATE_AFTER: Partial<Record<JobEvent, SetState>> = {
  succeeded: "done",
  broken: "broken",
  cancelled: "cancelled",
  reopened: "running",
  removed: "cancelled",
};

/** A finisher's own success makes its set `done`; if it ends otherwise and is given up, the files stay where they are. */
export const watchSets: Watcher = async (write, changes) => {
  const { db, dialect } = write;
  const last = new Map(changes.filter(({ event }) => event !== "waiting").map(({ id, event }) => [id, event]));
  const ids = [...last.keys()];
  const givenUp = ids.filter((id) => last.get(id) !== "broken" && last.get(id) !== "reopened");
  await db.update(fileSets).set({ state: "done", finisher: null }).where(dialect.among(fileSets.finisher, givenUp));

  const held = await db.select().from(fileSets).where(dialect.among(fileSets.jobId, ids));
  const open = held.filter(({ state }) => state !== "done" && state !== "finishing");
  const finishing = open.filter(({ jobId, disposal }) => disposal && last.get(jobId) === "succeeded");
  const finishers = await addFinishers(write, finishing);
  const rows = open.map(({ jobId }) => {
    const finisher = finishers.get(jobId) ?? null;
    return [jobId, finisher ? "finishing" : (STATE_AFTER[last.get(jobId) as JobEvent] as SetState), finisher];
  });
  write.notify({ type: "changed", what: "rules" });
  if (rows.length === 0) return;
  await db.run(sql`
    update file_sets set state = given.state, finisher = given.finisher
    from ${dialect.given({ job_id: "integer", state: "text", finisher: "integer" }, rows)} where file_sets.job_id = given.job_id`);

  // A broken set must not keep the later ones waiting, whatever its queue says of lock keys.
  const broken = open.flatMap(({ jobId }) => (last.get(jobId) === "broken" ? [jobId] : []));
  if (broken.length === 0) return;
  const where = dialect.among(jobs.id, broken);
  touchKeys(write, await db.update(jobs).set({ lockTurn: null }).where(where).returning({ lockKey: jobs.lockKey }));
};

async function addFinishers(write: Write, sets: SetRecord[]): Promise<Map<number, number>> {
  if (sets.length === 0) return new Map();
  const { db, dialect } = write;
  const ids = sets.map(({ jobId }) => jobId);
  const parents = await db.select({ id: jobs.id, place: jobs.place }).from(jobs).where(dialect.among(jobs.id, ids));
  const finishers = parents.map(
    ({ id, place }): JobWithTerms => ({
      activity: FINISH,
      queue: SYSTEM_QUEUE,
      priority: 0,
      input: JSON.stringify({ job: String(id) }),
      parentId: id,
      place,
      watchers: [FILES],
      terms: { retry: { attempts: 20, initialDelay: "2s", factor: 2, maxDelay: "1h" } },
    }),
  );
  const [added] = (await enqueue(write, [finishers])) as [Enqueued[]];
  return new Map(parents.map(({ id }, index) => [id, (added[index] as Enqueued).id]));
}

export async function getFileSet({ db }: Session, jobId: number): Promise<SetRecord | undefined> {
  return (await db.select().from(fileSets).where(eq(fileSets.jobId, jobId)))[0];
}

/** The keys of the groups for which its schedule has started a set in a cycle, or only one that has succeeded. */
export async function groupsOfCycle(
  { db }: Session,
  rule: string,
  cycleDay: number,
  onlySucceeded: boolean,
): Promise<string[]> {
  const rows = await db.values<[string]>(sql`
    select distinct group_key from file_sets where rule = ${rule} and cycle_day = ${cycleDay} and by_hand = 0
      ${onlySucceeded ? sql`and state || '' in ('finishing', 'done')` : sql``}`);
  return rows.flat();
}

/**
 * The jobs of the broken sets whose files a node looks at, if those are still as they were taken. A file from the archive
 * has gone from its folder all along, so only a later entry under its path tells that it has been corrected.
 */
export async function brokenSets({ db }: Session, rule: string, node: string): Promise<number[]> {
  const ofSet = sql`select 1 from taken_files as own where own.set_id = file_sets.job_id`;
  const corrected = sql`select 1 from taken_files as later
    where later.rule = own.rule and later.path_key = own.path_key and later.set_id > own.set_id`;
  const rows = await db.values<[number]>(sql`
    select job_id from file_sets where rule = ${rule} and state = 'broken' and exists (${ofSet} and ${seenFrom(node)})
      and not exists (${ofSet} and gone_at is not null and (copy is null or exists (${corrected})))
    order by job_id + 0`);
  return rows.flat();
}

/** A file that was deleted has gone, unless a look has found it there again meanwhile. */
export async function recordDisposals(
  { db, dialect, now }: Write,
  done: (Disposed & { id: number; stamp: string; deleted: boolean })[],
): Promise<void> {
  const given = dialect.given(
    { id: "integer", stamp: "text", copy: "text", gone_at: "integer" },
    done.map(({ id, stamp, copy, deleted }) => [id, stamp, copy ? JSON.stringify(copy) : null, deleted ? now : null]),
  );
  await db.run(sql`
    update taken_files set copy = coalesce(given.copy, taken_files.copy),
      gone_at = coalesce(taken_files.gone_at, case when taken_files.stamp = given.stamp then given.gone_at end),
      again = case when given.gone_at is null then again when taken_files.stamp <> given.stamp then 'resent' end
    from ${given} where taken_files.id = given.id`);
}
