import { sql } from "drizzle-orm";
import type { Drizzle, Session } from "../database.ts";
import { withoutValues } from "../group-commit.ts";
import { passKeys } from "../jobs/lock-line.ts";
import { releaseUnheld } from "../jobs/rescue.ts";
import { appliedMigrations, applyMigrations, MIGRATIONS, type Migration } from "../migrate.ts";
import { nodes } from "../schema.ts";
import { Write } from "../write.ts";
import { quoted, type Target } from "./contract.ts";
import { damaged, decodeRow, type Header, type Heading, type Part, type Value } from "./format.ts";
import { transferFor } from "./transfer.ts";

/** Well below what either database allows in a statement. */
const MOST_PARAMETERS = 5000;

/** What a node writes by merely starting, by table. */
const LEFT_BY_A_START: Record<string, string | undefined> = {
  nodes: "true",
  catalogue: "true",
  service_seats: "true",
  origin_queues: "true",
  audit_key: "true",
  keyring: "used = 0",
  job_counts: "jobs = 0",
  definitions: "source = 'built-in'",
};

/** Loads a dump into an empty database, in one transaction, which `beforeCommit` may add to or refuse. */
export async function restore(
  database: string,
  dump: AsyncGenerator<Part>,
  migrations = MIGRATIONS,
  beforeCommit?: (db: Drizzle) => Promise<void>,
): Promise<Header> {
  const { header } = (await dump.next()).value as { header: Header };
  if (header.migration > migrations.length) {
    throw new Error(
      `the dump is at migration ${header.migration}, from a newer release of Millrace (${header.release}); this one ` +
        `reads up to ${migrations.length}. Use the newer release.`,
    );
  }
  const target = await (await transferFor(database)).openTarget(database);
  try {
    await target.database.transaction(async (session) => {
      try {
        await load(session.db, await prepare(session, target, migrations.slice(0, header.migration)), dump, target);
        await target.advanceCounters(session.db, header.lastId);
        await applyMigrations(session, migrations);
        await endLeases(new Write(session));
        // Their chunks may have been left out. The sweep takes what there is of them.
        await session.db.run(sql`update blobs set expires_at = 0 where uses = 0`);
        await beforeCommit?.(session.db);
        for (const writer of target.outside?.values() ?? []) await writer.sync();
      } catch (error) {
        for (const writer of target.outside?.values() ?? []) await writer.undo();
        // Stripped of its code, so that the transaction is not run again on what is left of the dump.
        throw new Error((withoutValues(error) as Error).message);
      }
    });
    return header;
  } finally {
    await target.close();
  }
}

/** Leaves the tables as they were when the dump was taken, with no rows. */
async function prepare(session: Session, target: Target, migrations: Migration[]): Promise<Heading[]> {
  const { db } = session;
  const applied = await appliedMigrations(session);
  const existing = await target.tables(db);
  await target.takeOver(db, existing);
  for (const { table } of existing) {
    const others = `select 1 from ${quoted(table)} where not (${LEFT_BY_A_START[table] ?? "false"}) limit 1`;
    if ((await db.values(sql.raw(others))).length > 0)
      throw new Error(`the database is not empty: its table "${table}" holds data. Restore into a new one.`);
  }
  if (applied > migrations.length) {
    throw new Error(
      `the dump is at migration ${migrations.length}, and a node has taken the database to ${applied}. ` +
        "Restore into one that no node has been started on.",
    );
  }
  await applyMigrations(session, migrations);
  const tables = await target.tables(db);
  for (const { table } of tables.toReversed()) await db.run(sql.raw(`delete from ${quoted(table)}`));
  return tables;
}

async function load(db: Drizzle, tables: Heading[], dump: AsyncIterable<Part>, { outside }: Target): Promise<void> {
  let heading: Heading | undefined;
  for await (const part of dump) {
    if ("heading" in part) {
      heading = part.heading;
      checkFit(heading, tables);
    } else if ("rows" in part) {
      if (!heading) throw damaged("a row comes before any table");
      const writer = outside?.get(heading.table);
      if (writer) {
        await writer.add(part.rows.map((line) => decodeRow(line, heading as Heading)));
        continue;
      }
      const most = Math.ceil(MOST_PARAMETERS / heading.columns.length);
      for (let from = 0; from < part.rows.length; from += most) {
        await insert(db, heading, part.rows.slice(from, from + most));
      }
    }
  }
}

function checkFit({ table, columns }: Heading, tables: Heading[]): void {
  const own = tables.find((each) => each.table === table);
  const lacking = columns.find((column) => !own?.columns.includes(column));
  if (lacking === undefined) return;
  const what = own ? `a column "${lacking}" in "${table}"` : `a table "${table}"`;
  throw new Error(
    `the dump has ${what}, which no migration makes. If it is your own, start a node on the new database, stop it, ` +
      "and add the same there first.",
  );
}

async function insert(db: Drizzle, heading: Heading, lines: Buffer[]): Promise<void> {
  const parameter = (value: Value): unknown =>
    // Bound as a number, a double this large would be taken for an integer.
    sql.param(typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : value);
  const rows = lines.map((line) => sql`${decodeRow(line, heading).map(parameter)}`);
  const into = sql.raw(`${quoted(heading.table)} (${heading.columns.map(quoted).join()})`);
  await db.run(sql`insert into ${into} values ${sql.join(rows, sql`,`)}`);
  // libSQL frees its statements only when the event loop turns.
  await new Promise(setImmediate);
}

/** The dump's nodes are not this database's, so what they held goes back, uncharged. */
async function endLeases(write: Write): Promise<void> {
  await write.db.delete(nodes);
  const leases = await write.db.values<[number]>(sql`select distinct lease from jobs where stage = 'claimed'`);
  for (const [lease] of leases) await releaseUnheld(write, lease, []);
  await passKeys(write);
  await write.conclude();
}
