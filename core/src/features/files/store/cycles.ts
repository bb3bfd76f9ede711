/** What the looks have found, and whether a cycle's files are missing. */

import { and, eq, lte, sql } from "drizzle-orm";
import { DAY } from "../../../kernel/days.ts";
import { iso } from "../../../kernel/iso.ts";
import type { Session } from "../../../store/database.ts";
import type { Write } from "../../../store/write.ts";
import { linkTo, raiseAlert, resolveAlert } from "../../alerts/operations.ts";
import { type Restamp, updateEntries } from "./entries.ts";
import { fileCycles, fileLooks } from "./schema.ts";

type Cycle = typeof fileCycles.$inferSelect;
export type LookRecord = typeof fileLooks.$inferSelect;

export interface Observation extends LookRecord {
  /** Whether it has found a complete set. */
  foundSet: boolean;
  /** When the cycle is to be judged. Null: never. Absent: as it stands. */
  expectAt?: number | null;
  gone: number[];
  restamps: Restamp[];
}

const alertOf = (rule: string, day: number) => ({ kind: "file-missing", key: `${rule} ${day}` }) as const;

/** All of it holds whether or not the sets that the look has found are then started. */
export async function recordLook(write: Write, observation: Observation): Promise<void> {
  const { foundSet, expectAt, gone, restamps, ...seen } = observation;
  const { db, dialect } = write;
  const { rule, cycleDay } = seen;
  await dialect.exclude(db, "feature", [`files ${rule}`]);
  await updateEntries(write, gone, restamps);

  const fresh = { rule, cycleDay, hadSet: 0, expectAt: null, judgedDay: null, missingDay: null, missing: null };
  let [cycle = fresh] = await db.select().from(fileCycles).where(eq(fileCycles.rule, rule));
  if (cycle.cycleDay > cycleDay) return;
  if (cycle.cycleDay < cycleDay) {
    if (cycle.expectAt !== null) cycle = await judged(write, cycle);
    cycle = { ...cycle, cycleDay, hadSet: 0 };
  }
  const look = { ...seen, message: JSON.stringify(seen.message) };
  await db.insert(fileLooks).values(look).onConflictDoUpdate({ target: sql`rule, node`, set: look });

  cycle = { ...cycle, hadSet: cycle.hadSet || Number(foundSet || (await hasHadSet(write, cycle))) };
  if (expectAt !== undefined) cycle.expectAt = cycle.judgedDay === cycleDay ? null : expectAt;
  if (cycle.missingDay !== null && (expectAt === null || (await shortfall(write, cycle)) === undefined)) {
    await resolveAlert(write, alertOf(rule, cycle.missingDay), { quietly: expectAt === null });
    cycle = { ...cycle, missingDay: null, missing: null };
  }
  await save(write, cycle.expectAt !== null && cycle.expectAt <= write.now ? await judged(write, cycle) : cycle);
}

/** The cycle's own record is lost when its rule is disabled. */
async function hasHadSet({ db }: Session, { rule, cycleDay }: Cycle): Promise<boolean> {
  const sets = await db.values(sql`select 1 from file_sets where rule = ${rule} and cycle_day = ${cycleDay} limit 1`);
  return sets.length > 0;
}

async function save({ db }: Write, cycle: Cycle): Promise<void> {
  await db.insert(fileCycles).values(cycle).onConflictDoUpdate({ target: sql`rule`, set: cycle });
}

/** That of the node that has most to say: in a cluster, the files often reach only one. */
async function tellingLook({ db }: Session, rule: string, cycleDay: number): Promise<LookRecord | undefined> {
  const looks = await db
    .select()
    .from(fileLooks)
    .where(and(eq(fileLooks.rule, rule), eq(fileLooks.cycleDay, cycleDay)));
  const weight = ({ incomplete, reason }: LookRecord): number =>
    2 * incomplete + Number(reason !== "unreachable-folder");
  return looks.sort((a, b) => weight(b) - weight(a))[0];
}

/** What the cycle lacks, if anything. */
async function shortfall(session: Session, { rule, cycleDay, hadSet }: Cycle): Promise<string | undefined> {
  const look = await tellingLook(session, rule, cycleDay);
  return hadSet && !look?.incomplete ? undefined : JSON.parse(look?.message ?? '""');
}

async function judged(write: Write, cycle: Cycle): Promise<Cycle> {
  const { rule, cycleDay, missingDay } = cycle;
  const closed = { ...cycle, expectAt: null, judgedDay: cycleDay };
  const lacking = await shortfall(write, cycle);
  if (lacking === undefined) return closed;
  const date = iso(cycleDay * DAY).slice(0, 10);
  const message = `files are missing in the cycle of ${date}: ${lacking}`;
  if (missingDay !== null) await resolveAlert(write, alertOf(rule, missingDay), { quietly: true });
  await raiseAlert(write, { ...alertOf(rule, cycleDay), subject: rule, message, link: linkTo("rules", rule) });
  write.notify({ type: "changed", what: "rules" });
  return { ...closed, missingDay: cycleDay, missing: JSON.stringify(message) };
}

export async function fileCyclesDue({ db, now }: Session): Promise<string[]> {
  const due = await db.select({ rule: fileCycles.rule }).from(fileCycles).where(lte(fileCycles.expectAt, now));
  return due.map(({ rule }) => rule);
}

export async function judgeFileCycle(write: Write, rule: string): Promise<void> {
  await write.dialect.exclude(write.db, "feature", [`files ${rule}`]);
  const [cycle] = await write.db
    .select()
    .from(fileCycles)
    .where(and(eq(fileCycles.rule, rule), lte(fileCycles.expectAt, write.now)));
  if (cycle) await save(write, await judged(write, cycle));
}

/** For a rule that is disabled, or awaits files no longer. */
export async function closeFileCycle(write: Write, rule: string): Promise<void> {
  const [cycle] = await write.db.delete(fileCycles).where(eq(fileCycles.rule, rule)).returning();
  await write.db.delete(fileLooks).where(eq(fileLooks.rule, rule));
  if (cycle && cycle.missingDay !== null) await resolveAlert(write, alertOf(rule, cycle.missingDay), { quietly: true });
}

export interface FileReport {
  missing: string | null;
  awaited: { reason: string; message: string } | null;
  /** The paths of the first few, and how many there are. */
  resent: { paths: string[]; count: number };
  /** The same for the jobs of broken sets that still have a file in its folder. */
  broken: { jobIds: number[]; count: number };
  /** The job of a set whose `after` has failed, with the job that does it and its error. */
  unfinished: { jobId: number; finisher: number; error: string } | null;
}

export async function fileReport(session: Session, rule: string): Promise<FileReport> {
  const { db } = session;
  const [cycle] = await db.select().from(fileCycles).where(eq(fileCycles.rule, rule));
  const look = cycle && (await tellingLook(session, rule, cycle.cycleDay));
  const resent = await db.values<[string, number]>(sql`
    select path, count(*) over () from taken_files where rule = ${rule} and again is not null and again = 'resent' limit 3`);
  const broken = await db.values<[number, number]>(sql`
    select job_id, count(*) over () from file_sets where rule = ${rule} and state = 'broken'
      and exists (select 1 from taken_files where set_id = file_sets.job_id and gone_at is null)
    order by job_id + 0 limit 3`);
  const [failed] = await db.values<[number, number, string]>(sql`
    select job_id, finisher, error from file_sets cross join jobs
    where rule = ${rule} and state = 'finishing' and jobs.id = finisher and error is not null limit 1`);
  return {
    missing: JSON.parse(cycle?.missing ?? "null"),
    awaited: look?.reason ? { reason: look.reason, message: JSON.parse(look.message) } : null,
    resent: { paths: resent.map(([path]) => JSON.parse(path)), count: resent[0]?.[1] ?? 0 },
    broken: { jobIds: broken.map(([id]) => id), count: broken[0]?.[1] ?? 0 },
    unfinished: failed ? { jobId: failed[0], finisher: failed[1], error: JSON.parse(failed[2]).message } : null,
  };
}
