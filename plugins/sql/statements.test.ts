import { expect, test } from "vitest";
import { limited, withMarks } from "./statements.ts";

const marked = (statement) => withMarks(statement, (n) => `$${n}`);

test("each name gets a mark of its own", () => {
  expect(marked("select :a, :größe::int, :a;")).toEqual({
    text: "select $1, $2::int, $3;",
    names: ["a", "größe", "a"],
  });
});

test.for([
  "':a;'",
  "'it''s :a'",
  String.raw`E'\':a'`,
  '":a"',
  "$$ :a; $$",
  "$x$ $$ :a $x$",
  "1 -- :a; it's",
  "/* :a; */ 1",
  "list[lo:hi]",
])("%s holds no parameter and no end", (part) =>
  expect(marked(`select ${part}\n, :b`)).toEqual({ text: `select ${part}\n, $1`, names: ["b"] }),
);

test("a second statement is refused, and a trigger is one", () => {
  expect(() => marked("delete from a; delete from b")).toThrow("is several");
  expect(marked("create trigger t after insert on a begin delete from b; end; -- done").names).toEqual([]);
});

test.for([
  ["select ';', 'limit' from a; -- all", "select ';', 'limit' from a -- all\nlimit 3"],
  ["with b as (select 1 limit 1) select * from b", "with b as (select 1 limit 1) select * from b\nlimit 3"],
])("%s gets a limit", ([statement, expected]) => expect(limited(statement, 3)).toBe(expected));

test.for([
  "select * from a LIMIT 10",
  "select 1 union values (2)",
  "insert into a select * from b",
  "with b as (select 1) replace into a select * from b",
  "with b as (select 1) update a set c = 1 returning c",
  "with b as (select 1) delete from a",
  "pragma table_list",
])("%s gets no limit", (statement) => expect(limited(statement, 3)).toBe(statement));
