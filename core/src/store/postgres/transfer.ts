import { sql } from "drizzle-orm";
import pg from "pg";
import type { Drizzle } from "../database.ts";
import { headingsOf, quoted, type Snapshot, type Target } from "../dump/contract.ts";
import type { Heading, Value } from "../dump/format.ts";
import { DEAD_AFTER } from "../records.ts";
import { clientConfig } from "./connections.ts";
import { NOW, openPostgres } from "./database.ts";
import { checkEncoding } from "./open.ts";

const OWN_COLUMNS = `
  from pg_class t join pg_attribute c on c.attrelid = t.oid
  where t.relnamespace = to_regnamespace('millrace') and t.relkind = 'r' and t.relname not in ('migrations', 'text_index')
    and c.attnum > 0 and not c.attisdropped and c.attgenerated = ''`;
const COLUMNS = `select t.relname, c.attname ${OWN_COLUMNS} order by t.oid, c.attnum`;
const KEY = `
  select c.attname from pg_index i, unnest(i.indkey) with ordinality as k(number, place), pg_attribute c
  where i.indrelid = cast($1 as regclass) and i.indisprimary and c.attrelid = i.indrelid and c.attnum = k.number
  order by k.place`;
/** The length of these is known without reading them. */
const LARGE = "select attname from pg_attribute where attrelid = cast($1 as regclass) and atttypid in (17, 25, 1043)";
const LAST_ID = "select case when is_called then last_value else last_value - 1 end from ids";

const { INT2, INT4, INT8, FLOAT4, FLOAT8, BOOL, BYTEA } = pg.types.builtins;

/** As libSQL would hold the value. Any other type travels as its text. */
function parserOf(type: number): (text: string) => Value {
  if (type === INT2 || type === INT4 || type === INT8) return BigInt;
  if (type === FLOAT4 || type === FLOAT8) return Number;
  if (type === BOOL) return (text) => Number(text === "t");
  return type === BYTEA ? pg.types.getTypeParser(BYTEA) : String;
}

export async function openSnapshot(url: string): Promise<Snapshot> {
  const client = new pg.Client({ ...clientConfig(url, "millrace-dump"), types: { getTypeParser: parserOf } });
  // The query that is under way, or the next, fails with the same error.
  client.on("error", () => {});
  await client.connect();
  const read = async (text: string, ...values: string[]): Promise<Value[][]> =>
    (await client.query({ text, values, rowMode: "array" })).rows;
  await client.query(`
    begin isolation level repeatable read, read only; set local search_path = millrace; set local jit = off;
    set local statement_timeout = 0; set local idle_in_transaction_session_timeout = 0; set local extra_float_digits = 1`);

  const [state] = await read(`select max(number), (${LAST_ID}) from migrations`);
  return {
    migration: Number(state?.[0]),
    lastId: Number(state?.[1]),
    tables: headingsOf(await read(COLUMNS)),
    async open({ table, columns }) {
      const key = (await read(KEY, quoted(table))).map(([column]) => quoted(column as string));
      const large = (await read(LARGE, quoted(table))).flat();
      const size = columns.map((column) =>
        large.includes(column) ? `octet_length(${quoted(column)})` : `pg_column_size(${quoted(column)})`,
      );
      const from = `from ${quoted(table)} order by ${key.join() || "ctid"}`;
      await client.query(`
        close all; declare sizes no scroll cursor for select ${size.map((part) => `coalesce(${part}, 0)`).join(" + ")} ${from};
        declare whole no scroll cursor for select ${columns.map(quoted).join()} ${from}`);
      return {
        sizes: async (most) => (await read(`fetch ${most} from sizes`)).map(([bytes]) => Number(bytes)),
        rows: (count) => read(`fetch ${count} from whole`),
      };
    },
    close: () => client.end(),
  };
}

export async function openTarget(url: string): Promise<Target> {
  const database = openPostgres(clientConfig(url, "millrace-restore"));
  await database.read(checkEncoding).catch((error) => database.close().then(() => Promise.reject(error)));
  return {
    database,
    tables: async (db) => headingsOf(await db.values(sql.raw(COLUMNS))),
    takeOver,
    advanceCounters,
    close: database.close,
  };
}

async function takeOver(db: Drizzle, tables: Heading[]): Promise<void> {
  // The dump may come slowly, through a pipe.
  await db.run(sql`set local idle_in_transaction_session_timeout = 0`);
  if (!tables.some(({ table }) => table === "nodes")) return;
  // A node that is starting has a connection and no heartbeat yet; one that is cut off has the reverse.
  const [live] = await db.values<[string]>(sql`
    select substr(application_name, 10) from pg_stat_activity
    where datname = current_database() and application_name like 'millrace %'
    union all
    select name from nodes where state in ('up', 'stopping') and heartbeat_at > ${sql.raw(`${NOW} - ${DEAD_AFTER}`)}`);
  if (live) {
    throw new Error(
      `the node "${live[0]}" is using the database. Stop it first; one that was killed counts for ${DEAD_AFTER / 1000} s more.`,
    );
  }
  await db.run(sql.raw(`lock table ${tables.map(({ table }) => quoted(table)).join()} in exclusive mode`));
}

async function advanceCounters(db: Drizzle, lastId: number): Promise<void> {
  // Unlike `setval`, a restart is undone with its transaction.
  const restart = async (sequence: string, past: string): Promise<void> => {
    const [next] = await db.values<[number]>(sql.raw(`select coalesce((${past}), 0) + 1`));
    await db.run(sql.raw(`alter sequence ${sequence} restart with ${next?.[0]}`));
  };
  await restart("ids", `greatest((${LAST_ID}), ${lastId})`);
  const numbered = await db.values<[string, string, string]>(
    sql.raw(`
      select t.relname, c.attname, pg_get_serial_sequence(cast(cast(t.oid as regclass) as text), c.attname)
      ${OWN_COLUMNS} and c.attidentity <> ''`),
  );
  for (const [table, column, sequence] of numbered)
    await restart(sequence, `select max(${quoted(column)}) from ${quoted(table)}`);
}
