import { sql } from "drizzle-orm";
import { expireBlobs, releaseBlobs } from "../../../store/blobs/queries.ts";
import type { Write } from "../../../store/write.ts";
import { HOUSEKEEPER, wakeService } from "../../services/operations.ts";
import { unindex } from "../fulltext/work.ts";
import type { Converted, SavedBlob } from "../protocol.ts";
import { LOGS } from "./schema.ts";

export const sweepSoon = (write: Write): void => wakeService(write, HOUSEKEEPER);

/** Deletes the backups of these jobs, with their index entries and spools. A result that lingers may stay. */
export async function dropBackups(write: Write, ids: number[], { resultsToo = false } = {}): Promise<void> {
  if (ids.length === 0) return;
  const { db, dialect } = write;
  const which = dialect.among(sql`job_id`, ids);
  const columns = sql`job_id, is_indexed, ${resultsToo ? sql`conversion` : sql`null`},
    input_id, picks_id, result_id, records_id, rejects_id`;
  const packed = await db.values<[string]>(
    sql`select ${dialect.pack(columns)} from profile_jobs where ${which} order by job_id + 0 ${dialect.forUpdate}`,
  );
  const rows = packed.map(([text]) => JSON.parse(text) as [number, number, string | null, ...(number | null)[]]);
  await unindex(
    write,
    rows.flatMap(([id, indexed]) => (indexed ? [id] : [])),
  );
  await db.run(sql`
    update profile_jobs set input_id = null, picks_id = null, result_id = null, records_id = null, rejects_id = null,
      is_indexed = 0, remains = remains & ${LOGS}
    where ${which}`);
  const held = rows.flatMap(([, , , ...blobs]) => blobs.filter((id) => id !== null));
  const results = rows.flatMap(
    ([, , conversion]) => (JSON.parse(conversion ?? "{}") as Converted<SavedBlob>).result?.id ?? [],
  );
  const due = [await releaseBlobs(write, held), await expireBlobs(write, results)];
  if (due.includes(true)) sweepSoon(write);
}
