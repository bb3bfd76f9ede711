import { sql } from "drizzle-orm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Syntax } from "../syntax.ts";
import { Connection } from "./connection.ts";
import { given } from "./given.ts";

const base = fc.constantFrom(0, -60, 1_800_000_000_000, Number.MAX_SAFE_INTEGER - 200);
const columnOf = (length) => {
  const list = (cell) => fc.array(cell, { minLength: length, maxLength: length });
  const text = fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom("[1]", '"a"', "12", "null", null));
  return fc.oneof(
    fc.oneof(base, text).map((same) => Array(length).fill(same)),
    base.map((first) => Array.from({ length }, (_, at) => first + at)),
    fc.tuple(base, list(fc.constantFrom(0, 1, 125, 126, 127))).map(([least, more]) => more.map((n) => least + n)),
    list(fc.option(fc.maxSafeInteger())),
    list(text),
  );
};

test("rows are read back as they were given, whatever form each column takes", () => {
  const connection = new Connection(":memory:");
  const tables = fc.nat(6).chain((length) => fc.array(columnOf(length), { minLength: 1, maxLength: 5 }));
  fc.assert(
    fc.property(tables, (columns) => {
      const rows = columns[0].map((_, at) => columns.map((column) => column[at]));
      const names = Object.fromEntries(columns.map((_, at) => [`c${at}`, "text"]));
      const query = new Syntax().sqlToQuery(sql`select * from ${given(names, rows)}`);
      expect(connection.execute(query.sql, query.params).rows).toEqual(rows);
    }),
    { seed: 1, numRuns: 1000 },
  );
  connection.close();
});
