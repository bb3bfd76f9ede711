import { type SQL, sql } from "drizzle-orm";
import type { Session } from "../../../store/database.ts";

/** The rows of `select columns from source`, fetched as one text: on libSQL, each row by itself costs more than its query. */
export async function packedRows<Row>({ db, dialect }: Session, columns: SQL, source: SQL): Promise<Row[]> {
  const [all] = await db.values<[string | null]>(sql`select string_agg(${dialect.pack(columns)}, ',') from ${source}`);
  return JSON.parse(`[${all?.[0] ?? ""}]`);
}
