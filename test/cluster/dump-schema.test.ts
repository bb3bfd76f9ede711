/** The migrations of later releases are played by lists with more at their end. */

import { join } from "node:path";
import { Readable } from "node:stream";
import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { readDump } from "../../core/src/store/dump/format.ts";
import { restore } from "../../core/src/store/dump/restore.ts";
import { transferFor } from "../../core/src/store/dump/transfer.ts";
import { MIGRATIONS, migrate } from "../../core/src/store/migrate.ts";
import { startNode } from "../support/node.ts";
import { makeProject } from "../support/project.ts";
import { dumpOf, newDatabase } from "./dump-records.ts";

const KINDS = ["libSQL", "PostgreSQL"];
const locate = async (kind) => (await newDatabase(kind)) || join(makeProject(), "some.db");
const partsOf = (text) => readDump(Readable.from([Buffer.from(text)]));

async function within(location, work) {
  const target = await (await transferFor(location)).openTarget(location);
  return work(target.database).finally(target.close);
}

const run = (location, statement) =>
  within(location, (database) => database.transaction(({ db }) => db.run(statement)));

async function rowsOf(location, table) {
  const snapshot = await (await transferFor(location)).openSnapshot(location);
  const rows = await (await snapshot.open(snapshot.tables.find((each) => each.table === table))).rows(100);
  await snapshot.close();
  return rows.map((row) => row.map((value) => (value instanceof Uint8Array ? Buffer.from(value) : value)));
}

const parcels = ({ identity }) => [
  `create table parcels (id ${identity}, "order" text, size bigint, share double precision, bytes bytea)`,
  "create table parcel_notes (parcel_id bigint references parcels (id), note text)",
];
const withParcels = MIGRATIONS.with(-1, (ddl) => [...MIGRATIONS.at(-1)(ddl), ...parcels(ddl)]);

test.each(KINDS.flatMap((from) => KINDS.map((to) => [from, to])))(
  "tables that the code has never heard of, bytes included, move from %s to %s",
  async (from, to) => {
    const source = await locate(from);
    await within(source, (database) => migrate(database, withParcels));
    const everyByte = Buffer.from(Array.from({ length: 30_000 }, (_, index) => index % 256));
    const rows = [
      [1n, "é😀", 2n ** 63n - 1n, 0.1 + 0.2, everyByte],
      [2n, "", -(2n ** 63n), 1e20, Buffer.alloc(0)],
      [7n, null, null, null, null],
    ];
    for (const row of rows)
      await run(
        source,
        sql`insert into parcels values ${row.map((value) => sql.param(value === 1e20 ? "1e20" : value))}`,
      );
    await run(source, sql`insert into parcel_notes values (7, 'twice'), (7, 'twice')`);
    const { stdout } = await dumpOf(await startNode({ env: { MILLRACE_DATABASE: source } }));

    const target = await locate(to);
    await expect(restore(target, partsOf(stdout))).rejects.toThrow('a table "parcels", which no migration makes');
    await restore(target, partsOf(stdout), withParcels);
    await run(target, sql`insert into parcels (size) values (0)`);
    expect(await rowsOf(target, "parcels")).toEqual([...rows, [8n, null, 0n, null, null]]);
    expect(await rowsOf(target, "parcel_notes")).toEqual([
      [7n, "twice"],
      [7n, "twice"],
    ]);
  },
);

test.each(KINDS)("an older dump is loaded into %s as it is, and then migrated", async (kind) => {
  const source = await startNode();
  await source.run("core.echo", "old");
  const { stdout } = await dumpOf(source);
  const next = () => [
    "alter table jobs rename column output to result",
    "create table results as select result from jobs",
  ];
  const target = await locate(kind);
  await restore(target, partsOf(stdout), [...MIGRATIONS, next]);
  expect(await rowsOf(target, "results")).toEqual([['"old"']]);

  const started = await locate(kind);
  await within(started, (database) => migrate(database, [...MIGRATIONS, next]));
  await expect(restore(started, partsOf(stdout), [...MIGRATIONS, next])).rejects.toThrow("no node has been started on");
});
