import { Column, Name, Param, type Query, SQL, StringChunk, sql, Table } from "drizzle-orm";
import { SQLiteAsyncDialect } from "drizzle-orm/sqlite-core";

/**
 * Turns queries into text and parameters. drizzle's own way tries each piece against a dozen classes and copies the query
 * at each level, which takes longer than libSQL does to run a small commit. It still gets the queries with rarer pieces.
 */
export class Syntax extends SQLiteAsyncDialect {
  readonly #names = new WeakMap<Column | Table, string>();

  override sqlToQuery(query: SQL, invokeSource?: "indexes"): Query {
    const written: Query = { sql: "", params: [] };
    return !invokeSource && this.#write(query, written) ? written : super.sqlToQuery(query, invokeSource);
  }

  #write(piece: unknown, written: Query): boolean {
    if (piece instanceof StringChunk) written.sql += piece.value.join("");
    else if (piece instanceof SQL) {
      for (const inner of piece.queryChunks) if (!this.#write(inner, written)) return false;
    } else if (piece instanceof Param)
      return this.#bind(piece.value === null ? null : piece.encoder.mapToDriverValue(piece.value), written);
    else if (piece instanceof Name) written.sql += this.escapeName((piece as unknown as { value: string }).value);
    else if (piece instanceof Column || piece instanceof Table) {
      if (!this.#names.has(piece)) this.#names.set(piece, super.sqlToQuery(sql`${piece}`).sql);
      written.sql += this.#names.get(piece);
    } else if (Array.isArray(piece)) return this.#write(sql`(${sql.join(piece, sql`, `)})`, written);
    else if (piece !== undefined) return this.#bind(piece, written);
    return true;
  }

  #bind(value: unknown, written: Query): boolean {
    if (typeof value === "object" && value !== null && "getSQL" in value) return false;
    written.sql += this.escapeParam(written.params.push(value) - 1);
    return true;
  }
}
