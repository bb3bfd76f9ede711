/**
 * A row of `fulltext_work` asks for a job's index entries to be brought into line with its backup. Its `turn` rises when
 * it is asked again, and what was worked out for an earlier turn is then dropped.
 */
import { type SQL, sql } from "drizzle-orm";
import { SMALL_BLOB } from "../../../blobs/shelf.ts";
import { base64Of } from "../../../store/blobs/queries.ts";
import type { Session } from "../../../store/database.ts";
import type { Write } from "../../../store/write.ts";
import { wakeService } from "../../services/operations.ts";
import type { SavedBlob } from "../protocol.ts";
import { FULLTEXT, PARTS } from "./parts.ts";

/** Of one write, for which other writes wait. */
const BATCH = { jobs: 500, bytes: SMALL_BLOB, deletions: 32 };

export interface IndexWork {
  jobId: number;
  turn: number;
  /** Absent if the entries are only to be deleted. */
  backup?: SavedBlob & { content?: string };
  encoding: string | null;
}

/** For the rows of `profile_jobs` that meet the condition. */
export async function askToIndex(write: Write, where: SQL): Promise<void> {
  const { changed } = await write.db.run(sql`
    insert into fulltext_work select job_id, ${sql.raw(String(write.now))}, case when size > ${SMALL_BLOB} then 1 else 0 end
    from profile_jobs where ${where} on conflict (job_id) do update set turn = fulltext_work.turn + 1`);
  if (changed > 0) wakeService(write, FULLTEXT);
}

function deleteEntries(
  { db, dialect }: Write,
  ids: number[],
  limit = Number.MAX_SAFE_INTEGER,
): Promise<{ changed: number }> {
  const { key } = dialect.textIndex;
  const firsts = ids.map((id) => [id * PARTS]);
  const entries = sql`
    select ${key} from ${dialect.given({ first_key: "integer" }, firsts)} cross join text_index
    where ${key} >= given.first_key and ${key} < given.first_key + ${PARTS} limit ${limit}`;
  return db.run(sql`delete from text_index where ${dialect.among(key, entries)}`);
}

/** The entries of a large backup are left to the service. No search shows them meanwhile. */
export async function unindex(write: Write, ids: number[]): Promise<void> {
  if (ids.length === 0) return;
  const { db, dialect } = write;
  const which = dialect.among(sql`job_id`, ids);
  await askToIndex(write, sql`${which} and size > ${SMALL_BLOB}`);
  const small = (
    await db.values<[number]>(sql`select job_id from profile_jobs where ${which} and size <= ${SMALL_BLOB}`)
  ).flat();
  if (small.length === 0) return;
  await db.run(sql`delete from fulltext_work where ${dialect.among(sql`job_id`, small)}`);
  await deleteEntries(write, small);
}

/** The next batch of small backups, or the next large one. */
export async function nextIndexWork({ db, dialect }: Session, large: boolean): Promise<IndexWork[]> {
  const packed = await db.values<[string]>(sql`
    select ${dialect.pack(sql`w.job_id, turn, case when is_indexed = 1 then input_id end, size, encoding`)}
    from (select * from fulltext_work where large = ${Number(large)} order by job_id limit ${large ? 1 : BATCH.jobs}) as w
    left join profile_jobs as p on p.job_id = w.job_id`);
  const work: IndexWork[] = [];
  let bytes = 0;
  for (const [text] of packed) {
    const [jobId, turn, id, size, encoding] = JSON.parse(text);
    work.push({ jobId, turn, encoding, backup: id === null ? undefined : { id, size } });
    bytes += size ?? 0;
    if (bytes >= BATCH.bytes) break;
  }
  if (large || work.length === 0) return work;
  const ids = work.flatMap(({ backup }) => backup?.id ?? []);
  const contents = new Map(
    await db.values<[number, unknown]>(sql`select id, content from blobs where ${dialect.among(sql`id`, ids)}`),
  );
  for (const { backup } of work) if (backup) backup.content = base64Of(contents.get(backup.id) ?? Buffer.alloc(0));
  return work;
}

/** Parts from the number `first` on. */
export interface Entries extends Pick<IndexWork, "jobId" | "turn"> {
  first: number;
  parts: string[];
  last: boolean;
}

/** Answers with how many of them were still wanted. */
export async function writeEntries(write: Write, all: Entries[]): Promise<number> {
  const { db, dialect } = write;
  const among = (some: Entries[]): SQL =>
    dialect.among(
      sql`job_id`,
      some.map(({ jobId }) => jobId),
    );
  const turns = new Map(
    await db.values<[number, number]>(
      sql`select job_id, turn from fulltext_work where ${among(all)} ${dialect.forUpdate}`,
    ),
  );
  const wanted = all.filter(({ jobId, turn }) => turns.get(jobId) === turn);
  const anew = wanted.flatMap(({ jobId, first }) => (first === 0 ? [jobId] : []));
  if (anew.length > 0) await deleteEntries(write, anew);
  const texts = wanted.flatMap(({ jobId, first, parts }) =>
    parts.slice(0, Math.max(0, PARTS - first)).map((part, at): [number, string] => [jobId * PARTS + first + at, part]),
  );
  if (texts.length > 0) await db.run(dialect.textIndex.insert(texts));
  await db.run(sql`delete from fulltext_work where ${among(wanted.filter(({ last }) => last))}`);
  return wanted.length;
}

export const weightOfEntries = (all: Entries[]): number =>
  all.flatMap(({ parts }) => parts).reduce((sum, { length }) => sum + 4 * length, 0);

/** Deletes a few of a job's entries, and answers whether there were any. */
export const deleteSomeEntries = async (write: Write, jobId: number): Promise<boolean> =>
  (await deleteEntries(write, [jobId], BATCH.deletions)).changed > 0;

/** `lost` is an index that is empty though it should not be, as after a restore. */
export async function indexStanding({ db }: Session): Promise<"current" | "behind" | "lost"> {
  const exists = async (rows: SQL): Promise<boolean> =>
    (await db.values(sql`select 1 from ${rows} limit 1`)).length > 0;
  const done = sql`profile_jobs as p where is_indexed = 1 and not exists (select 1 from fulltext_work where job_id = p.job_id)`;
  if (!(await exists(sql`text_index`)) && (await exists(done))) return "lost";
  return (await exists(sql`fulltext_work`)) ? "behind" : "current";
}

export async function countIndexWork({ db }: Session): Promise<number> {
  return (await db.values<[number]>(sql`select count(*) from fulltext_work`))[0]?.[0] ?? 0;
}

/** Empties the index, and asks for all of it anew. The backups of the `profiles` are taken in or left out as these say. */
export async function rebuildIndex(write: Write, profiles: [name: string, indexed: boolean][]): Promise<void> {
  const { db, dialect } = write;
  for (const [name, indexed] of profiles) {
    await db.run(sql`
      update profile_jobs set is_indexed = ${Number(indexed)}
      where profile = ${name} and input_id is not null and is_indexed <> ${Number(indexed)}`);
  }
  for (const statement of ["drop table text_index", ...dialect.ddl.textIndex]) await db.run(sql.raw(statement));
  await askToIndex(write, sql`is_indexed = 1`);
}

/** Takes in the backups that a profile had before it was given an index. */
export async function indexEarlier(write: Write, profile: string): Promise<void> {
  const earlier = sql`profile = ${profile} and input_id is not null and is_indexed = 0`;
  await askToIndex(write, earlier);
  await write.db.run(sql`update profile_jobs set is_indexed = 1 where ${earlier}`);
}

/** The format has read the backup in another encoding than the index did. */
export async function setEncoding(write: Write, jobId: number, encoding: string): Promise<void> {
  await write.db.run(sql`update profile_jobs set encoding = ${encoding} where job_id = ${jobId}`);
  await askToIndex(write, sql`job_id = ${jobId} and is_indexed = 1`);
}
