import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createClient } from "@libsql/client";
import { describe, expect, onTestFinished, test } from "vitest";
import { query } from "../support/database.ts";
import { checkout } from "../support/runtime.ts";
import { CURRENT, FIXTURES } from "./fixture.ts";
import { contentOf, loadSql, unpackFolder } from "./unpack.ts";

async function emptyOf(rowsOf, tables) {
  const empty = [];
  for (const { name } of await rowsOf(tables))
    if ((await rowsOf(`select 1 from ${name} limit 1`)).length === 0) empty.push(name);
  return empty.sort();
}

describe("the fixture of the current schema", () => {
  test("exists", () => {
    expect(existsSync(join(FIXTURES, CURRENT)), "a new migration needs `npm run fixtures`").toBe(true);
  });

  test("has a row in every table on PostgreSQL, and a definition of every kind", async () => {
    const url = await loadSql(CURRENT);
    const tables = "select 'millrace.' || tablename as name from pg_tables where schemaname = 'millrace'";
    expect(await emptyOf((text) => query(url, text), tables), "fill.ts must fill them").toEqual([]);

    const reference = readFileSync(join(checkout, "docs/reference/definition-fields.md"), "utf8");
    const stored = await query(url, "select distinct kind from millrace.definitions");
    expect(stored.map(({ kind }) => kind).sort()).toEqual([...reference.match(/(?<=^## ).*/gm), "throttle"].sort());
  });

  test("has a row in every table that libSQL uses, and a blob in a file", async () => {
    const data = join(unpackFolder(CURRENT), "data");
    const client = createClient({ url: `file:${data}/millrace.db` });
    onTestFinished(() => client.close());
    const tables = "select name from pragma_table_list where type in ('table', 'virtual') and name not like 'sqlite%'";
    expect(await emptyOf(async (text) => (await client.execute(text)).rows, tables)).toEqual([
      "audit_key",
      "blob_chunks",
    ]);
    expect(readdirSync(join(data, "millrace.db.blobs"))).not.toEqual([]);
  });

  test("names no host and no path but those that were made up for it", () => {
    for (const file of readdirSync(join(FIXTURES, CURRENT))) {
      const text = contentOf(CURRENT, file).toString("latin1");
      expect(new Set(text.match(/(?<="host\\*":\\*")[^"\\]+/g)), file).toEqual(new Set(["fixture", "127.0.0.1"]));
      expect(text.match(/\/(tmp|home|root|Users|var)\/[\w./-]*/g), file).toBeNull();
    }
  });
});
