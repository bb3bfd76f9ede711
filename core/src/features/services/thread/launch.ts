import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { findProgram, programEnvironment } from "@millrace/sdk/program";
import type { OwnActivity } from "../../../runner/thread/own-code.ts";
import { followOutput } from "./output.ts";

/** For output that is still in the pipes. A process that has left the group could keep them open for ever. */
const LAST_WORDS = 1000;

/**
 * Reads a process group's id, and kills that group when its input ends: when the program has exited, or this thread,
 * its runner or the node has gone, by whatever signal. No code of ours could still run by then.
 */
const GUARD = 'read group && { read nothing; kill -s KILL -- "-$group"; }';

async function started(child: ChildProcess, what: string): Promise<void> {
  if (child.pid !== undefined) return;
  const [error] = (await once(child, "error")) as [NodeJS.ErrnoException];
  const hint = error.code === "ENOENT" ? " If it is a script, check its #! line, which must not end in CR." : "";
  throw new Error(`${what} could not be started (${error.code ?? error.message}).${hint}`);
}

const launch: OwnActivity = async (input, job) => {
  const { service, launcher, args } = input as { service: string; launcher: string; args: string[] };
  const file = findProgram(resolve("services"), launcher);
  const guard = spawn("/bin/sh", ["-c", GUARD], { detached: true, stdio: ["pipe", "ignore", "ignore"], env: {} });
  await started(guard, "/bin/sh, which sees to it that no launcher outlives its node,");
  guard.stdin.on("error", () => "the node ends the group too");

  try {
    job.signal.throwIfAborted();
    const env = { ...programEnvironment(), MILLRACE_SERVICE: service };
    const program = spawn(file, args, { detached: true, stdio: ["ignore", "pipe", "pipe"], env });
    if (program.pid !== undefined) guard.stdin.write(`${program.pid}\n`);
    await started(program, launcher);
    const signalGroup = (signal: NodeJS.Signals): void => {
      try {
        process.kill(-(program.pid as number), signal);
      } catch {
        // It has ended already.
      }
    };

    const exited = once(program, "exit");
    const output = followOutput(program, job);
    job.signal.addEventListener("abort", () => signalGroup("SIGTERM"));
    if (job.signal.aborted) signalGroup("SIGTERM");
    const [, [code, signal]] = await Promise.all([job.call("services.launched", program.pid), exited]);

    signalGroup("SIGKILL");
    await Promise.race([output.ended, setTimeout(LAST_WORDS)]);
    const last = output.close();
    if (code === 0) return { exitCode: 0 };
    const how = signal ? `was ended by ${signal}` : `ended with exit code ${code}`;
    throw new Error(`${launcher} ${how}${last ? `. Its last line: ${last}` : ""}`);
  } finally {
    guard.stdin.end();
  }
};

export default launch;
