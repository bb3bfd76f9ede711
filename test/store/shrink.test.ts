import { statSync } from "node:fs";
import { join } from "node:path";
import { createClient } from "@libsql/client/sqlite3";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { openLibsql } from "../../core/src/store/libsql/database.ts";
import { makeProject } from "../support/project.ts";

const MB = 2 ** 20;

test.each(["new", "made by an earlier release"])(
  "a libSQL file that is %s gives back the room of what was removed",
  async (age) => {
    const file = join(makeProject(), "test.db");
    if (age !== "new") {
      const earlier = createClient({ url: `file:${file}` });
      await earlier.executeMultiple("pragma journal_mode = wal; create table earlier (a)");
      earlier.close();
    }
    const database = openLibsql(file);
    onTestFinished(() => database.close());
    const run = (text) => database.transaction(({ db }) => db.values(sql.raw(text)));
    const onDisk = () => statSync(file).size + statSync(`${file}-wal`).size;

    await run("create table things (id integer primary key, bytes blob)");
    // The second round finds a file that was rewritten in the first.
    for (const kept of [10, 20]) {
      await run(`
      with recursive counted(n) as (select 1 union all select n + 1 from counted where n < 200)
      insert into things (bytes) select randomblob(100000) from counted`);
      expect([onDisk() > 19 * MB, await database.canShrink()]).toEqual([true, false]);
      await run(`delete from things where id > ${kept}`);
      expect(await database.canShrink()).toBe(true);
      let steps = 0;
      while ((await database.shrink()) > 0) steps++;
      expect(onDisk()).toBeLessThan(5 * MB);
      expect(steps > 1).toBe(age === "new" || kept === 20);
      expect(await database.canShrink()).toBe(false);
      expect(await run("select count(*), (select * from pragma_integrity_check) from things")).toEqual([[kept, "ok"]]);
    }
  },
);
