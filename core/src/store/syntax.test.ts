import { and, desc, eq, inArray, isNull, sql } from "drizzle-orm";
import { SQLiteAsyncDialect } from "drizzle-orm/sqlite-core";
import { expect, test } from "vitest";
import { drizzleOver } from "./database.ts";
import { attempts, jobs } from "./schema.ts";
import { Syntax } from "./syntax.ts";

const db = drizzleOver(async () => ({ rows: [], changed: 0 }), new SQLiteAsyncDialect());
const inner = db.select({ id: attempts.jobId }).from(attempts).where(eq(attempts.fence, 2));

test.each([
  [
    "plain values",
    sql`select ${1}, ${"a'b"}, ${null}, ${Buffer.of(1)}, ${sql.param([1, 2])} ${undefined} ${sql.raw("x")}`,
  ],
  ["lists", sql`a in ${[1, sql`${2} + 1`, "c"]} or a in ${[]}`],
  [
    "a select",
    db
      .select()
      .from(jobs)
      .where(and(inArray(jobs.id, [1, 2]), isNull(jobs.lease)))
      .orderBy(desc(jobs.id))
      .limit(5),
  ],
  ["a join", db.select({ id: jobs.id }).from(jobs).innerJoin(attempts, eq(attempts.jobId, jobs.id))],
  [
    "an update",
    db
      .update(jobs)
      .set({ lease: null, node: "a", fence: sql`fence + ${1}` })
      .where(eq(jobs.id, 3)),
  ],
  ["a query inside another", sql`select ${1} where id in ${inner} and ${3}`],
  ["a named value", db.select({ n: sql`${1}`.as("n") }).from(inner.as("inner"))],
])("%s gives the text and the parameters that drizzle gives", (_name, query) => {
  const { sql: text, params } = new SQLiteAsyncDialect().sqlToQuery(query.getSQL());
  expect(new Syntax().sqlToQuery(query.getSQL())).toMatchObject({ sql: text, params });
});
