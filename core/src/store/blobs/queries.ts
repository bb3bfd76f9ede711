/** A blob stays while it has uses, and then until `expires_at`. A draft has no size yet. */
import { sql } from "drizzle-orm";
import type { BlobContent } from "../../blobs/shelf.ts";
import type { Cell, Session } from "../database.ts";
import type { Write } from "../write.ts";

/** From its last chunk. Only the drafts of a node that died last so long. */
const DRAFT_LASTS = 86_400_000;
const CHUNKS_IN_A_SWEEP = 64;

export const base64Of = (bytes: unknown): string => (bytes as Buffer).toString("base64");
const bytesOf = (content: string) => sql.param(Buffer.from(content, "base64"));

export async function draftBlob({ db, dialect, now }: Write): Promise<number> {
  const [id] = await dialect.reserveIds(db, 1);
  await db.run(sql`insert into blobs (id, uses, expires_at) values (${id}, 0, ${now + DRAFT_LASTS})`);
  return id as number;
}

/** False if the draft has been given up. */
export async function extendBlob(
  { db, now }: Write,
  { id, number, content }: { id: number; number: number; content?: string },
): Promise<boolean> {
  const { changed } = await db.run(
    sql`update blobs set expires_at = ${now + DRAFT_LASTS} where id = ${id} and size is null and expires_at > ${now}`,
  );
  if (changed > 0 && content !== undefined)
    await db.run(sql`insert into blob_chunks values (${id}, ${number}, ${bytesOf(content)}) on conflict do nothing`);
  return changed > 0;
}

/** Without `ids`, all of them. Answers with how many were still drafts. */
export async function discardDrafts({ db, dialect }: Write, ids?: number[]): Promise<number> {
  const which = ids ? dialect.among(sql`id`, ids) : sql`uses = 0`;
  return (await db.run(sql`update blobs set expires_at = 0 where ${which} and size is null`)).changed;
}

/** Gives each blob one more use, and answers with their ids. Throws if one that has an id is gone. */
export async function keepBlobs(write: Write, blobs: BlobContent[]): Promise<number[]> {
  const { db, dialect, now } = write;
  const small = blobs.filter((blob) => "content" in blob).length;
  const fresh = small > 0 ? await dialect.reserveIds(db, small) : [];
  const rows: Cell[][] = [];
  const stored = new Map<number, [id: number, size: number, uses: number]>();
  const ids = blobs.map((blob) => {
    if ("id" in blob) {
      stored.set(blob.id, [blob.id, blob.size, (stored.get(blob.id)?.[2] ?? 0) + 1]);
      return blob.id;
    }
    const id = fresh[rows.length] as number;
    rows.push([id, blob.size, Buffer.from(blob.content, "base64").toString("hex")]);
    return id;
  });
  if (rows.length > 0) {
    const given = dialect.given({ id: "integer", size: "integer", hex: "text" }, rows);
    await db.run(sql`insert into blobs select id, size, 1, 0, ${dialect.fromHex(sql`hex`)} from ${given}`);
  }
  if (stored.size === 0) return ids;

  const { changed } = await db.run(sql`
    update blobs set uses = uses + given.more, size = given.bytes,
      expires_at = case when size is null then 0 else expires_at end
    from ${dialect.given({ id: "integer", bytes: "integer", more: "integer" }, [...stored.values()])}
    where blobs.id = given.id and (uses > 0 or expires_at > ${now})`);
  if (changed < stored.size) throw new Error("a blob was swept before it could be kept");
  return ids;
}

/**
 * Takes one use from each, and lets it linger for so many milliseconds. A small one that is due goes at once. Answers
 * whether a large one is due, for the sweep.
 */
export async function releaseBlobs({ db, dialect, now }: Write, ids: number[], linger = 0): Promise<boolean> {
  if (ids.length === 0) return false;
  const counts = new Map<number, number>();
  for (const id of ids) counts.set(id, (counts.get(id) ?? 0) + 1);
  await db.run(sql`
    update blobs set uses = uses - given.fewer, expires_at = ${linger > 0 ? now + linger : sql`expires_at`}
    from ${dialect.given({ id: "integer", fewer: "integer" }, [...counts])} where blobs.id = given.id`);
  return linger === 0 && dropDue({ db, dialect, now }, ids);
}

/** Ends the lingering of these. It answers as `releaseBlobs` does. */
export async function expireBlobs(write: Write, ids: number[]): Promise<boolean> {
  if (ids.length === 0) return false;
  await write.db.run(sql`update blobs set expires_at = 0 where ${write.dialect.among(sql`id`, ids)}`);
  return dropDue(write, ids);
}

async function dropDue({ db, dialect, now }: Omit<Session, "clock">, ids: number[]): Promise<boolean> {
  // `+ 0` keeps the planner on the primary key.
  const due = sql`${dialect.among(sql`id`, ids)} and uses + 0 = 0 and expires_at + 0 <= ${now}`;
  await db.run(sql`delete from blobs where ${due} and content is not null`);
  return (await db.values(sql`select 1 from blobs where ${due} limit 1`)).length > 0;
}

/** Nothing if it is gone, or about to go. */
export async function findBlob({ db, now }: Session, id: number): Promise<BlobContent | undefined> {
  const [row] = await db.values<[number, unknown]>(
    sql`select size, content from blobs where id = ${id} and size is not null and (uses > 0 or expires_at > ${now})`,
  );
  if (!row) return undefined;
  return row[1] === null ? { size: row[0], id } : { size: row[0], content: base64Of(row[1]) };
}

export async function findBlobChunk({ db }: Session, id: number, number: number): Promise<string | null> {
  const [row] = await db.values<[unknown]>(
    sql`select content from blob_chunks where blob_id = ${id} and number = ${number}`,
  );
  return row ? base64Of(row[0]) : null;
}

export async function dueBlobs({ db, now }: Session, limit: number): Promise<{ id: number; large: boolean }[]> {
  const rows = await db.values<[number, number]>(sql`
    select id, case when content is null then 1 else 0 end from blobs
    where uses = 0 and expires_at <= ${now} order by expires_at limit ${limit}`);
  return rows.map(([id, large]) => ({ id, large: large === 1 }));
}

/** Deletes some of the chunks of blobs that were due, and those blobs that have none left. Answers with the rows. */
export async function deleteBlobs({ db, dialect }: Write, ids: number[]): Promise<number> {
  const chunks = await db.run(sql`
    delete from blob_chunks where (blob_id, number) in (
      select blob_id, number from blob_chunks where ${dialect.among(sql`blob_id`, ids)} limit ${CHUNKS_IN_A_SWEEP})`);
  const blobs = await db.run(sql`
    delete from blobs where ${dialect.among(sql`id`, ids)} and uses + 0 = 0
      and not exists (select 1 from blob_chunks where blob_id = blobs.id)`);
  return chunks.changed + blobs.changed;
}
