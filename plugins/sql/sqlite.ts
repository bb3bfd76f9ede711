/** SQLite runs in a process of its own: its calls block, and ending a thread inside one can abort the whole runner. */
import { type ChildProcess, fork } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { PermanentError } from "@millrace/sdk";
import { LongDecimal, parseJson, stringifyJson } from "@millrace/sdk/json";
import { type Caller, type Connection, checkColumnNames, type Result, tooManyRows } from "./connection.ts";
import type { Database } from "./options.ts";
import type { Order, Reply } from "./sqlite-process.ts";
import { limited } from "./statements.ts";

const PASSING = /^SQLITE_(?:BUSY|LOCKED|IOERR|FULL|NOMEM|CANTOPEN|PROTOCOL|INTERRUPT)/;
/** A process takes long to start, so it waits this long for the thread's next job. */
const KEPT_FOR = 10_000;

const idle = new Map<ChildProcess, NodeJS.Timeout>();

function takeProcess(): ChildProcess {
  for (const [child, timer] of idle) {
    clearTimeout(timer);
    idle.delete(child);
    if (child.connected) return child;
  }
  const entry = fileURLToPath(new URL("./sqlite-process.cjs", import.meta.url));
  // Whatever goes wrong with it also ends it, which fails the call that is under way.
  return fork(entry, { execArgv: [], stdio: ["ignore", "ignore", "inherit", "ipc"] }).on("error", () => {});
}

function keep(child: ChildProcess): void {
  const timer = setTimeout(() => {
    idle.delete(child);
    child.kill("SIGKILL");
  }, KEPT_FOR);
  idle.set(child, timer.unref());
}

function bound(value: unknown): unknown {
  if (value instanceof LongDecimal || (typeof value === "bigint" && BigInt.asIntN(64, value) !== value)) {
    return String(value);
  }
  if (typeof value === "boolean") return Number(value);
  return typeof value === "object" && value !== null ? stringifyJson(value) : (value ?? null);
}

export async function connect({ file = "", timeout }: Database, caller: Caller, create: boolean): Promise<Connection> {
  const path = caller.path(file, { write: true });
  if (!create && !existsSync(path)) throw new PermanentError(`the SQLite database "${file}" does not exist`);
  const child = takeProcess();
  let ended: unknown;

  function ask(order: Order): Promise<Reply> {
    const listening = new Map<string, (given: never) => void>();
    let timer: NodeJS.Timeout;
    let onAbort: () => void;
    return new Promise<Reply>((resolve, reject) => {
      function end(because: unknown): void {
        ended ??= because;
        child.kill("SIGKILL");
        reject(ended);
      }
      onAbort = () => end(caller.signal.reason);
      if (ended || caller.signal.aborted) return onAbort();
      caller.signal.addEventListener("abort", onAbort);
      timer = setTimeout(end, timeout, new Error(`SQLite "${file}": a statement took more than ${timeout} ms`));
      listening.set("message", (text: string) => resolve(parseJson(text) as Reply));
      listening.set("exit", () => end(new Error(`SQLite "${file}": its process ended`)));
      listening.set("error", end);
      for (const [event, listener] of listening) child.on(event, listener as () => void);
      child.send(stringifyJson(order));
    }).finally(() => {
      clearTimeout(timer);
      caller.signal.removeEventListener("abort", onAbort);
      for (const [event, listener] of listening) child.off(event, listener as () => void);
    });
  }

  async function carryOut(order: Order): Promise<Result> {
    const reply = await ask(order);
    if ("error" in reply) {
      throw new (PASSING.test(reply.code) ? Error : PermanentError)(`SQLite "${file}": ${reply.error}`);
    }
    if ("tooMany" in reply) throw tooManyRows(reply.tooMany);
    checkColumnNames(reply.columns);
    const rows = reply.rows.map((row) => Object.fromEntries(reply.columns.map((column, at) => [column, row[at]])));
    return { rows, count: reply.count };
  }

  const close = (): Promise<void> =>
    carryOut({ to: "close" }).then(
      () => keep(child),
      () => void child.kill("SIGKILL"),
    );

  await carryOut({ to: "open", path, patience: Math.min(timeout, 30_000) }).catch(async (error) => {
    await close();
    throw error;
  });
  return {
    dialect: "sqlite",
    mark: (n) => `?${n}`,
    run(given, values = [], mostRows) {
      // The driver holds all the rows before they can be counted.
      const statement = mostRows === undefined ? given : limited(given, mostRows + 1);
      return carryOut({ to: "run", statement, values: values.map(bound), mostRows });
    },
    begin: () => carryOut({ to: "begin" }),
    commit: () => carryOut({ to: "commit" }),
    close,
  };
}
