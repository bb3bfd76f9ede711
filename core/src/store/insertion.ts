import { type SQL, sql } from "drizzle-orm";
import type { Cell, Columns, Session } from "./database.ts";

/** The statement that adds many rows as one parameter. SQLite needs `where true` before an `on conflict` that follows. */
export const insertion = (
  { dialect }: Pick<Session, "dialect">,
  table: string,
  columns: Columns,
  rows: Cell[][],
): SQL =>
  sql`insert into ${sql.raw(`${table} (${Object.keys(columns).join()})`)} select * from ${dialect.given(columns, rows)}`;
