/** The process that holds one SQLite database at a time, for sqlite.ts. */
import { pathToFileURL } from "node:url";
import { type Client, createClient, type InValue, type Transaction } from "@libsql/client/sqlite3";
import { parseJson, stringifyJson } from "@millrace/sdk/json";

export type Order =
  | { to: "open"; path: string; patience: number }
  | { to: "run"; statement: string; values: unknown[]; mostRows?: number }
  | { to: "begin" | "commit" | "close" };

export type Reply =
  { columns: string[]; rows: unknown[][]; count: number } | { tooMany: number } | { error: string; code: string };

let client: Client | undefined;
let transaction: Transaction | undefined;

/** A number would be bound as REAL, and stand as "5.0" in a column of text. */
const bound = (value: unknown): InValue => (Number.isSafeInteger(value) ? BigInt(value as number) : (value as InValue));
const read = (value: unknown): unknown =>
  value instanceof ArrayBuffer ? Buffer.from(value).toString("base64") : value;

async function carryOut(order: Order): Promise<Reply> {
  switch (order.to) {
    case "open":
      client = createClient({ url: pathToFileURL(order.path).href, intMode: "bigint", concurrency: 1 });
      await client.execute(`pragma busy_timeout = ${order.patience}`);
      break;
    case "begin":
      transaction = await (client as Client).transaction("write");
      break;
    case "run": {
      const { statement: sql, values, mostRows = Number.POSITIVE_INFINITY } = order;
      const { columns, rows, rowsAffected } = await (transaction ?? (client as Client)).execute({
        sql,
        args: values.map(bound),
      });
      if (rows.length > mostRows) return { tooMany: mostRows };
      const cells = rows.map((row) => columns.map((_, at) => read(row[at])));
      return { columns, rows: cells, count: columns.length > 0 ? rows.length : rowsAffected };
    }
    case "commit":
      await transaction?.commit();
      transaction = undefined;
      break;
    case "close":
      transaction?.close();
      client?.close();
      client = transaction = undefined;
  }
  return { columns: [], rows: [], count: 0 };
}

process.on("message", async (text: string) => {
  const reply = await carryOut(parseJson(text) as Order).catch(({ message, code = "" }) => ({ error: message, code }));
  process.send?.(stringifyJson(reply));
});
process.on("disconnect", () => process.exit());
