import { join } from "node:path";
import { createClient } from "@libsql/client/sqlite3";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { openLibsql } from "../../core/src/store/libsql/database.ts";
import { lockFile } from "../../core/src/store/libsql/file-lock.ts";
import { StoreUnavailable } from "../../core/src/store/records.ts";
import { makeProject } from "../support/project.ts";

test("a write after SQLITE_BUSY is really committed, and still synced", async () => {
  const file = join(makeProject(), "test.db");
  const database = openLibsql(file);
  const outsider = createClient({ url: `file:${file}` });
  onTestFinished(() => database.close().then(() => outsider.close()));
  const run = (query) => database.transaction(({ db }) => db.run(query));
  await run(sql`create table t (n integer)`);

  const blocking = await outsider.transaction("write");
  await expect(run(sql`insert into t values (1)`)).rejects.toThrow(StoreUnavailable);
  await blocking.rollback();
  await run(sql`insert into t values (2)`);

  expect((await outsider.execute("select n from t")).rows).toEqual([{ n: 2 }]);
  const pragma = (name) => database.read(({ db }) => db.values(sql.raw(`pragma ${name}`)));
  expect([await pragma("synchronous"), await pragma("journal_mode")]).toEqual([[[2]], [["wal"]]]);
});

test("a read during a transaction waits for its turn, and a whole number is bound as an integer", async () => {
  const database = openLibsql(join(makeProject(), "test.db"));
  onTestFinished(() => database.close());
  const [, read] = await Promise.all([
    database.transaction(async ({ db }) => {
      await new Promise(setImmediate);
      await db.run(sql`create table t as select typeof(${5}) as type`);
    }),
    database.read(({ db }) => db.values(sql`select type from t`)),
  ]);
  expect(read).toEqual([["integer"]]);
});

test("a database file has one holder at a time", async () => {
  const file = join(makeProject(), "test.db");
  const unlock = await lockFile(file);
  await expect(lockFile(file)).rejects.toThrow(/another node is already running/);
  unlock();
  (await lockFile(file))();
});

test("a statement that is used again sees its new values, a changed schema and no trace of its last failure", async () => {
  const database = openLibsql(join(makeProject(), "test.db"));
  onTestFinished(() => database.close());
  const run = (query) => database.transaction(({ db }) => db.values(query));
  await run(sql`create table t (n integer primary key, bytes blob)`);
  const add = (n) => run(sql`insert into t (n, bytes) values (${n}, ${sql.param(Buffer.of(n))}) returning n`);
  expect(await add(1)).toEqual([[1]]);
  await expect(add(1)).rejects.toThrow();
  await run(sql`create index t_bytes on t (bytes)`);
  expect(await add(2)).toEqual([[2]]);
  expect(await run(sql`select bytes from t order by n`)).toEqual([[Buffer.of(1)], [Buffer.of(2)]]);
});
