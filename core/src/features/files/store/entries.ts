import type { SetState } from "@millrace/sdk/api";
import type { FoundFile } from "@millrace/sdk/folder";
import { and, desc, eq, lt, type SQL, sql } from "drizzle-orm";
import type { Session } from "../../../store/database.ts";
import type { Write } from "../../../store/write.ts";
import { ANY_NODE } from "../keys.ts";
import { takenFiles } from "./schema.ts";

export type Found = Pick<FoundFile, "groups" | "semaphore" | "target">;

/** A taken file, with how its last set stands. */
export interface Entry extends Found {
  id: number;
  path: string;
  hash: string;
  size: number;
  stamp: string;
  pathIndex: number;
  node: string;
  again: "rewritten" | "resent" | null;
  forgotten: boolean;
  takenAt: number;
  goneAt: number | null;
  copy: string | null;
  set: { jobId: number; state: SetState; cycleDay: number };
}

const PAGE = 10_000;
const COLUMNS = sql`f.id, f.path, f.hash, f.size, f.stamp, f.path_index, f.node, f.again, f.forgotten, f.taken_at,
  f.gone_at, f.copy, f.found, s.job_id, s.state, s.cycle_day`;

async function entriesOf({ db, dialect }: Session, from: SQL, where: SQL): Promise<Entry[]> {
  const rows = await db.values<[string]>(sql`
    select ${dialect.pack(COLUMNS)} from ${from} cross join file_sets as s where s.job_id = f.set_id and ${where}`);
  return rows.map(([text]) => {
    const [id, path, hash, size, stamp, pathIndex, node, again, forgotten, takenAt, goneAt, copy, found, ...set] =
      JSON.parse(text);
    const [jobId, state, cycleDay] = set;
    // biome-ignore format: the columns above, in their order
    return {
      id, path: JSON.parse(path), hash, size, stamp, pathIndex, node, again, forgotten: forgotten === 1, takenAt, goneAt,
      copy: JSON.parse(copy ?? "null"), ...JSON.parse(found), set: { jobId, state, cycleDay },
    };
  });
}

const TAKEN = sql`taken_files as f`;

/** All that were ever taken under these paths. */
export function entriesAtPaths(session: Session, rule: string, pathKeys: string[]): Promise<Entry[]> {
  const given = session.dialect.given(
    { path_key: "text" },
    pathKeys.map((key) => [key]),
  );
  return entriesOf(session, sql`${given} cross join ${TAKEN}`, sql`f.rule = ${rule} and f.path_key = given.path_key`);
}

/** In the order of their ids. */
export function entriesOfSet(session: Session, jobId: number, after = 0, limit = 2 ** 31 - 1): Promise<Entry[]> {
  return entriesOf(session, TAKEN, sql`f.set_id = ${jobId} and f.id > ${after} order by f.set_id, f.id limit ${limit}`);
}

/** Those that have been delivered again, and are still there. */
export function entriesSentAgain(session: Session, rule: string): Promise<Entry[]> {
  return entriesOf(session, TAKEN, sql`f.rule = ${rule} and f.again is not null and f.forgotten = 0`);
}

/** Newest first. */
export async function listTakenFiles(session: Session, rule: string, limit: number, before?: number): Promise<Entry[]> {
  const { id, forgotten } = takenFiles;
  const ids = await session.db
    .select({ id })
    .from(takenFiles)
    .where(and(eq(takenFiles.rule, rule), eq(forgotten, 0), before === undefined ? undefined : lt(id, before)))
    .orderBy(desc(takenFiles.rule), desc(id))
    .limit(limit);
  const among = session.dialect.among(
    sql`f.id`,
    ids.map((row) => row.id),
  );
  return (await entriesOf(session, TAKEN, among)).sort((a, b) => b.id - a.id);
}

/** The condition for the entries whose files a node looks at. */
export const seenFrom = (node: string): SQL => (node === ANY_NODE ? sql`true` : sql`node in (${node}, ${ANY_NODE})`);

/** A page of the entries whose files a node should find, as JSON for `scan`. `last` is there if more may follow. */
export async function presentFiles(
  { db, dialect }: Session,
  rule: string,
  node: string,
  after: number,
): Promise<{ json: string; last?: number }> {
  const [row] = await db.values<[string | null, number, number]>(sql`
    select ${dialect.packAll(sql`id, path, stamp`)}, count(*), max(id) from (
      select id, path, stamp from taken_files where rule = ${rule} and gone_at is null and id > ${after} and ${seenFrom(node)}
        and forgotten = 0 order by rule, id limit ${PAGE}) as page`);
  const [json, count, last] = row as NonNullable<typeof row>;
  return { json: json ?? "[]", last: count === PAGE ? last : undefined };
}

/** Lets the file run again. Answers with the entry as it was, if the rule has it. */
export async function forgetTakenFile(write: Write, rule: string, id: number): Promise<Entry | undefined> {
  const [entry] = await entriesOf(write, TAKEN, sql`f.id = ${id} and f.rule = ${rule} and f.forgotten = 0`);
  if (!entry) return undefined;
  await write.db
    .update(takenFiles)
    .set({ forgotten: 1, again: null, goneAt: entry.goneAt ?? write.now })
    .where(eq(takenFiles.id, id));
  write.notify({ type: "changed", what: "rules" });
  return entry;
}

export interface Restamp extends Pick<Entry, "id" | "stamp" | "again" | "node"> {
  found: Found;
}

/** Brings the entries in line with what a look has seen. */
export async function updateEntries({ db, dialect, now }: Write, gone: number[], restamps: Restamp[]): Promise<void> {
  if (gone.length > 0)
    await db.update(takenFiles).set({ goneAt: now, again: null }).where(dialect.among(takenFiles.id, gone));
  if (restamps.length === 0) return;
  const given = dialect.given(
    { id: "integer", stamp: "text", again: "text", node: "text", found: "text" },
    restamps.map(({ id, stamp, again, node, found }) => [id, stamp, again, node, JSON.stringify(found)]),
  );
  await db.run(sql`
    update taken_files set stamp = given.stamp, again = given.again, node = given.node, found = given.found, gone_at = null
    from ${given} where taken_files.id = given.id and forgotten = 0`);
}

/** For a rule that no longer watches files. Its entries begin to expire, and still count if it is defined again. */
export async function abandonFiles({ db, now }: Write, rule: string): Promise<void> {
  await db.run(sql`update taken_files set gone_at = ${now}, again = null where rule = ${rule} and gone_at is null`);
}

const expired = (before: number, limit: number): SQL => sql`
  select id from taken_files where gone_at is not null and gone_at < ${before} order by gone_at limit ${limit}`;

export async function hasFilesGoneBefore({ db }: Session, before: number): Promise<boolean> {
  return (await db.values(expired(before, 1))).length > 0;
}

/** A set goes with its last entry. Gives how many entries it deleted. */
export async function pruneTakenFiles({ db, dialect }: Write, before: number, limit: number): Promise<number> {
  const sets = await db.values<[number]>(
    sql`delete from taken_files where ${dialect.among(takenFiles.id, expired(before, limit))} returning set_id`,
  );
  await db.run(sql`
    delete from file_sets where ${dialect.among(sql`job_id`, [...new Set(sets.flat())])}
      and not exists (select 1 from taken_files where set_id = file_sets.job_id)`);
  return sets.length;
}
