import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { installLine, lacking } from "../../scripts/programs.js";
import { postgresNeed } from "../../scripts/test-needs.js";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** PostgreSQL refuses to run as root. */
export function account(name = "nobody") {
  if (process.getuid?.() !== 0) return {};
  const id = (flag) => Number(execFileSync("id", [flag, name], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

/** A throwaway PostgreSQL on loopback. `stop` and `start` keep its data and port; `remove` is its end. */
export async function startPostgres(settings = {}) {
  if (lacking([postgresNeed]).length > 0) throw new Error(`PostgreSQL is needed: ${installLine([postgresNeed])}`);
  const folder = mkdtempSync(join(tmpdir(), "millrace-postgres-"));
  const user = account();
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder };
  execFileSync(
    "initdb",
    ["-D", folder, "-U", "millrace", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"],
    options,
  );

  const port = await freePort();
  const all = { port, listen_addresses: "127.0.0.1", unix_socket_directories: "", max_connections: 400, ...settings };
  let server;

  async function start() {
    const flags = Object.entries(all).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
    const child = spawn("postgres", ["-D", folder, ...flags], { ...options, stdio: ["ignore", "ignore", "pipe"] });
    server = { child, log: "", ended: once(child, "close") };
    await new Promise((resolve, reject) => {
      const own = server;
      child.stderr.setEncoding("utf8").on("data", (text) => {
        own.log = (own.log + text).slice(-100_000);
        if (own.log.includes("ready to accept connections")) resolve();
      });
      own.ended.then(() => reject(new Error(`PostgreSQL ended:\n${own.log}`)));
    });
  }

  /** SIGINT is a fast shutdown. SIGQUIT is as good as a crash: the next start has to recover. */
  async function stop(signal = "SIGINT") {
    server.child.kill(signal);
    await server.ended;
  }

  await start();
  return {
    url: `postgres://millrace@127.0.0.1:${port}/postgres`,
    port,
    start,
    stop,
    pid: () => server.child.pid,
    log: () => server.log,
    async remove() {
      await stop("SIGQUIT");
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
