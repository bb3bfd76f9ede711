/** Trigrams as numbers in a GIN index, which needs no extension and is the same under every locale. */
import { sql } from "drizzle-orm";
import type { Dialect, TextIndex } from "../database.ts";

export const TEXT_INDEX = [
  "create table text_index (id bigint primary key, grams integer[] not null, folded text not null, body text not null)",
  // Every search reads the whole list of pending entries.
  "create index text_index_grams on text_index using gin (grams) with (gin_pending_list_limit = 1024)",
];

/** Which sigma is the lower-case one depends on what follows it. */
const fold = (text: string): string => text.toLowerCase().replaceAll("ς", "σ");

/** Trigrams that share a number only cost a comparison more. */
function gramsOf(folded: string): string {
  const grams = new Set<number>();
  for (let at = 2; at < folded.length; at++)
    grams.add(
      ((folded.charCodeAt(at - 2) << 20) ^ (folded.charCodeAt(at - 1) << 10) ^ folded.charCodeAt(at)) & 0x3fffffff,
    );
  return `{${[...grams].join()}}`;
}

export const textIndex = (given: Dialect["given"]): TextIndex => ({
  key: sql`text_index.id`,
  insert(texts) {
    const rows = texts.map(([id, body]) => {
      const folded = fold(body);
      return [id, gramsOf(folded), folded, body];
    });
    return sql`
      insert into text_index select id, cast(grams as integer[]), folded, body
      from ${given({ id: "integer", grams: "text", folded: "text", body: "text" }, rows)}`;
  },
  holds: (text) => sql`grams @> cast(${gramsOf(fold(text))} as integer[]) and strpos(folded, ${fold(text)}) > 0`,
});
