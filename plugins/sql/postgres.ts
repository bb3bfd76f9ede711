import { isIP } from "node:net";
import { isLoopback, PermanentError } from "@millrace/sdk";
import { exactNumber, LongDecimal, parseExactJson, stringifyJson } from "@millrace/sdk/json";
import pg from "pg";
import { type Caller, type Connection, checkColumnNames, type Result, type Row, tooManyRows } from "./connection.ts";
import type { Database } from "./options.ts";

/** By SQLSTATE: the statement, its data, a constraint, a trigger's objection, a limit, the account, the database's name. */
const HOPELESS = /^(?:0A|2[0-38]|2B|25001|3[DF]|4[24]|54|P0)/;

/** With YMD, 01/02/2027 is refused and not guessed at. */
const SESSION = `set datestyle = 'ISO, YMD'; set extra_float_digits = 3;
  select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off'`;

const { builtins } = pg.types;
const number = (text: string): unknown => (/\d/.test(text) ? exactNumber(text) : text);
const instant = (text: string): string => text.replace(/^([\d-]+) /, "$1T").replace(/(:[\d.]+[+-]\d\d)$/, "$1:00");
/** The driver's own would round numbers and microseconds, and move dates by the node's zone. All else stays text. */
const READERS: Record<number, (text: string) => unknown> = {
  [builtins.BOOL]: (text) => text === "t",
  [builtins.INT2]: Number,
  [builtins.INT4]: Number,
  [builtins.INT8]: number,
  [builtins.NUMERIC]: number,
  [builtins.FLOAT4]: number,
  [builtins.FLOAT8]: number,
  [builtins.JSON]: parseExactJson,
  [builtins.JSONB]: parseExactJson,
  [builtins.TIMESTAMP]: instant,
  [builtins.TIMESTAMPTZ]: instant,
  [builtins.BYTEA]: (text) => pg.types.getTypeParser(builtins.BYTEA)(text).toString("base64"),
};

function bound(value: unknown): string | null {
  if (value === undefined || value === null) return null;
  return typeof value === "object" && !(value instanceof LongDecimal) ? stringifyJson(value) : String(value);
}

function explained(error: unknown, url: URL): unknown {
  if (error instanceof PermanentError) return error;
  const { message, code, detail } = error as pg.DatabaseError;
  const Failure = error instanceof pg.DatabaseError && HOPELESS.test(code ?? "") ? PermanentError : Error;
  return new Failure(`PostgreSQL at ${url.host}: ${message || code}${detail ? `. ${detail}` : ""}`, { cause: error });
}

export async function connect(url: URL, database: Database, { address, signal }: Caller): Promise<Connection> {
  const { password, tls, ca, timeout } = database;
  const name = url.hostname.replace(/^\[|\]$/g, "");
  const port = Number(url.port || 5432);
  const host = await address(name, port);
  const client = new pg.Client({
    host,
    port,
    user: decodeURIComponent(url.username),
    database: decodeURIComponent(url.pathname.slice(1)),
    // Left out, the driver would offer this server the node's own, from PGPASSWORD or ~/.pgpass.
    password: () => password ?? Promise.reject(new PermanentError(`PostgreSQL at ${url.host} asks for a password`)),
    ssl: (tls ?? (ca !== undefined || !isLoopback(host))) && {
      ca,
      host: name,
      servername: isIP(name) ? undefined : name,
    },
    application_name: "millrace sql",
    connectionTimeoutMillis: Math.min(timeout, 30_000),
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
    types: { getTypeParser: (oid: number) => READERS[oid] ?? String } as pg.CustomTypesConfig,
  });
  // The statement that is under way, or the next, fails too.
  client.on("error", () => {});
  let cutBecause: unknown;
  function cut(because: unknown): void {
    cutBecause ??= because;
    client.connection.stream.destroy();
  }
  const onAbort = (): void => cut(signal.reason);
  signal.throwIfAborted();
  signal.addEventListener("abort", onAbort);

  async function guarded<Value>(work: Promise<Value>): Promise<Value> {
    // The server's own limit comes first, unless it has gone silent.
    const timer = setTimeout(cut, timeout + 2000, new Error(`PostgreSQL at ${url.host} is silent for ${timeout} ms`));
    try {
      return await work;
    } catch (error) {
      throw cutBecause ?? explained(error, url);
    } finally {
      clearTimeout(timer);
    }
  }

  async function run(text: string, values: unknown[] = [], mostRows = Number.POSITIVE_INFINITY): Promise<Result> {
    const rows: unknown[][] = [];
    const config = { text, values: values.map(bound), rowMode: "array", queryMode: "extended" };
    const { fields, rowCount } = await guarded(
      new Promise<pg.ResultBuilder>((resolve, reject) => {
        const query = client.query(new pg.Query(config)).on("end", resolve).on("error", reject);
        query.on("row", (row) => (rows.length < mostRows ? rows.push(row) : cut(tooManyRows(mostRows))));
      }),
    );
    if (cutBecause) throw cutBecause;
    const names = fields.map((field) => field.name);
    checkColumnNames(names);
    const named = (row: unknown[]): Row => Object.fromEntries(names.map((column, at) => [column, row[at]]));
    return { rows: rows.map(named), count: rowCount ?? 0 };
  }

  async function close(): Promise<void> {
    signal.removeEventListener("abort", onAbort);
    const timer = setTimeout(cut, 1000);
    await client.end().finally(() => clearTimeout(timer));
  }

  try {
    await guarded(client.connect().then(() => client.query(`set statement_timeout = ${timeout}; ${SESSION}`)));
  } catch (error) {
    await close();
    throw error;
  }
  return {
    dialect: "postgres",
    mark: (n) => `$${n}`,
    run,
    begin: () => run("begin"),
    commit: () => run("commit"),
    close,
  };
}
