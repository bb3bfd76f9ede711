import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { endPrograms } from "../../../core/src/runner/end-programs.ts";
import { installLine, lacking } from "../../../scripts/programs.js";
import { testNeeds } from "../../../scripts/test-needs.js";
import { eventually } from "../../support/client.ts";
import { account } from "../../support/postgres-server.js";

/** Who the servers run as: never root, and not nobody, whom systemd reports to sshd as locked. */
export const owner = account("daemon");
export const ownerName = execFileSync("id", ["-un"], { ...owner, cwd: "/", encoding: "utf8" }).trim();

export const serverFolder = (name) => mkdtempSync(join(tmpdir(), `millrace-${name}-`));

export function handOver(path) {
  if (owner.uid) execFileSync("chown", ["-R", `${owner.uid}:${owner.gid}`, path]);
}

async function answers(port) {
  const socket = connect(port, "127.0.0.1");
  await once(socket, "connect").finally(() => socket.destroy());
}

/** Runs a server that stays in the foreground. `kill` is a crash of all its processes, and `start` brings it back. */
export async function startDaemon(name, args, { folder, port }) {
  const absent = lacking(testNeeds.filter((need) => need.program === name));
  if (absent.length > 0) throw new Error(`${name} is needed: ${installLine(absent)}`);
  // sshd wants to be started by its whole path.
  const program = execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();
  handOver(folder);
  let child: ChildProcess;
  let ended: Promise<unknown>;
  let log = "";
  let removed = false;

  async function start() {
    // A test that has timed out may get here after its file has ended.
    if (removed) throw new Error(`${name} has been removed`);
    child = spawn(program, args, { ...owner, cwd: folder, stdio: ["ignore", "ignore", "pipe"] });
    ended = once(child, "exit");
    child.stderr.on("data", (text) => {
      log = (log + text).slice(-100_000);
    });
    const early = ended.then(() => Promise.reject(new Error(`${name} ended:\n${log}`)));
    await Promise.race([eventually(() => answers(port)), early]);
  }

  async function kill() {
    if (child.exitCode === null && child.signalCode === null) endPrograms([child.pid]);
    await ended;
  }

  await start();
  return {
    port,
    folder,
    start,
    kill,
    log: () => log,
    async remove() {
      removed = true;
      await kill();
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
