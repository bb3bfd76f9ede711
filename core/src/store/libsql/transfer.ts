import { pathToFileURL } from "node:url";
import { createClient } from "@libsql/client/sqlite3";
import { sql } from "drizzle-orm";
import { blobFolderOf } from "../blobs/folder.ts";
import { headingsOf, quoted, type Snapshot, type Target } from "../dump/contract.ts";
import type { Value } from "../dump/format.ts";
import { BLOB_CHUNKS, BLOBS_IN_FILES, readBlobFiles, writeBlobFiles } from "./blob-transfer.ts";
import { openLibsql } from "./database.ts";
import { lockFile } from "./file-lock.ts";

/** A virtual table and its shadows are an index of other tables, and have another `type` in the list. */
const COLUMNS = `
  select s.name, c.name from sqlite_schema s, pragma_table_list(s.name) t, pragma_table_info(s.name) c
  where t.type = 'table' and s.name not glob 'sqlite_*' and s.name not in ('migrations', 'id_counter')
  order by s.rowid, c.cid`;

/** A reader of a database in WAL mode keeps no writer waiting. */
export async function openSnapshot(file: string): Promise<Snapshot> {
  const client = createClient({ url: pathToFileURL(file).href, concurrency: 1, intMode: "bigint" });
  await client.execute("pragma busy_timeout = 2000");
  const transaction = await client.transaction("read");
  const read = async (sql: string, ...args: (bigint | number)[]): Promise<Value[][]> =>
    (await transaction.execute({ sql, args })).rows.map((row) =>
      Array.from(row, (value) => (value instanceof ArrayBuffer ? new Uint8Array(value) : value)),
    );

  const [state] = await read("select (select max(number) from migrations), last_id from id_counter");
  return {
    migration: Number(state?.[0]),
    lastId: Number(state?.[1]),
    tables: headingsOf(await read(COLUMNS)),
    async open({ table, columns }) {
      if (table === BLOB_CHUNKS) return readBlobFiles(blobFolderOf(file), await read(BLOBS_IN_FILES));
      const walk = (selected: string): ((count: number) => Promise<Value[][]>) => {
        const query = `select ${selected}, rowid from ${quoted(table)} where rowid > ? order by rowid limit ?`;
        let past = -(2n ** 63n);
        return async (count) => {
          const rows = await read(query, past, BigInt(count));
          for (const row of rows) past = row.pop() as bigint;
          return rows;
        };
      };
      const sizes = walk(columns.map((column) => `coalesce(octet_length(${quoted(column)}), 0)`).join(" + "));
      return {
        sizes: async (most) => (await sizes(most)).map(([size]) => Number(size)),
        rows: walk(columns.map(quoted).join()),
      };
    },
    async close() {
      transaction.close();
      client.close();
    },
  };
}

export async function openTarget(file: string): Promise<Target> {
  const unlock = await lockFile(file);
  const database = openLibsql(file);
  return {
    database,
    outside: new Map([[BLOB_CHUNKS, writeBlobFiles(blobFolderOf(file))]]),
    tables: async (db) => headingsOf(await db.values(sql.raw(COLUMNS))),
    // The file's lock has already kept nodes away.
    takeOver: async () => {},
    async advanceCounters(db, lastId) {
      await db.run(sql`update id_counter set last_id = max(last_id, ${lastId})`);
    },
    async close() {
      await database.close();
      unlock();
    },
  };
}
