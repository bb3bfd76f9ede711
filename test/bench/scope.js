import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startPostgres } from "../support/postgres-server.js";

const open = new Set();

/** Closes the scopes that several trials have shared. */
export const closeScopes = () => Promise.all([...open].map((close) => close()));

/** The folder and the processes of one trial. They go when it is closed, or when the benchmark exits. */
export function openScope() {
  const folder = mkdtempSync(join(tmpdir(), "millrace-bench-"));
  const undo = [() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 })];
  const exits = [];
  const [first, last] = [[], []];
  const release = () => {
    while (undo.length > 0) undo.pop()();
  };
  process.once("exit", release);

  /** Starts a server, and waits until it has printed something that matches `ready`. */
  function start(program, args, ready) {
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("MILLRACE_")));
    const child = spawn(program, args, { cwd: folder, env, stdio: ["ignore", "pipe", "pipe"] });
    undo.push(() => child.kill("SIGKILL"));
    exits.push(new Promise((resolve) => child.once("close", resolve)));
    return new Promise((resolve, reject) => {
      let printed = "";
      const read = (text) => {
        printed = (printed + text).slice(-4000);
        const match = ready.exec(printed);
        if (match) resolve({ child, match });
      };
      for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", read);
      child.once("error", reject);
      child.once("close", (code) => reject(new Error(`${program} ${args[0]} ended with ${code}:\n${printed}`)));
    });
  }

  /** Starts a PostgreSQL with its default settings, and gives its URL. */
  async function postgres() {
    const server = await startPostgres();
    const kill = () => process.kill(server.pid(), "SIGQUIT");
    process.once("exit", kill);
    last.push(() => server.remove().then(() => process.off("exit", kill)));
    return server.url;
  }

  open.add(close);
  async function close() {
    open.delete(close);
    for (const task of first) await task();
    process.off("exit", release);
    while (undo.length > 1) undo.pop()();
    await Promise.all(exits);
    for (const task of last) await task();
    release();
  }

  return { folder, start, postgres, close, defer: (task) => undo.push(task), deferAsync: (task) => first.push(task) };
}
