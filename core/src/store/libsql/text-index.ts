import { sql } from "drizzle-orm";
import type { Dialect, TextIndex } from "../database.ts";

export const TEXT_INDEX = ["create virtual table text_index using fts5(body, tokenize = 'trigram', columnsize = 0)"];

export const textIndex = (given: Dialect["given"]): TextIndex => ({
  key: sql`text_index.rowid`,
  insert: (texts) =>
    sql`insert into text_index (rowid, body) select * from ${given({ id: "integer", body: "text" }, texts)}`,
  holds: (text) => sql`text_index match ${`"${text.replaceAll('"', '""')}"`}`,
});
