import { expect, test } from "vitest";
import { withMarks } from "./statements.ts";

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
