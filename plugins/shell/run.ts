import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import type { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { type Job, PermanentError } from "@millrace/sdk";
import { findProgram, programEnvironment } from "@millrace/sdk/program";
import type { Input } from "./options.ts";

/** Of each of its two outputs. Even all escaped, they fit a job's. */
const KEPT_CHARACTERS = 512 * 1024;
const LOGGED_LINES = 200;
/** For what the program has left running in the background, which may hold its outputs open for ever. */
const LINGER = 1000;

interface Output {
  exitCode: number;
  stdout: string;
  stderr: string;
  /** Only their ends are there. */
  truncated?: true;
}

function gather(stream: Readable): { text: string; cut: boolean } {
  const tail = { text: "", cut: false };
  stream.setEncoding("utf8").on("data", (more: string) => {
    tail.text += more;
    if (tail.text.length <= KEPT_CHARACTERS) return;
    tail.cut = true;
    // At a line's end if there is one, since the half of a secret would not be redacted.
    tail.text = tail.text.slice(-KEPT_CHARACTERS).replace(/^.*\n(?=.)/, "");
  });
  return tail;
}

export async function run({ program, args, stdin, env, secretEnv, exitCodes }: Input, job: Job): Promise<Output> {
  // A runner's working folder is the project's.
  const path = findProgram(resolve("services"), program);
  job.signal.throwIfAborted();
  const child = spawn(path, args.map(String), { env: { ...programEnvironment(), ...env, ...secretEnv } });
  const [stdout, stderr] = [gather(child.stdout), gather(child.stderr)];
  // A program need not read its input.
  child.stdin.on("error", () => {}).end(stdin);
  const closed = new Promise((done) => child.once("close", done));

  // It gets no signal on an abort. When the grace period is over, the runner ends the thread, and with that the program
  // and all its descendants, whom the end of the program alone would put out of reach.
  const [exitCode, signal] = await once(child, "exit").catch((cause) => {
    if (cause.code !== "ENOENT") throw cause;
    throw new PermanentError(`${program} cannot start: its #! line names no program, or ends in CR LF`, { cause });
  });
  await Promise.race([closed, setTimeout(LINGER, undefined, { ref: false })]);
  child.stdout.destroy();
  child.stderr.destroy();

  if (exitCodes.includes(exitCode)) {
    return { exitCode, stdout: stdout.text, stderr: stderr.text, truncated: stdout.cut || stderr.cut || undefined };
  }
  const lastLines = (text: string, count: number): string[] => text.split("\n").filter(Boolean).slice(-count);
  for (const line of lastLines(stdout.text, LOGGED_LINES)) job.log.info(line);
  for (const line of lastLines(stderr.text, LOGGED_LINES)) job.log.warn(line);
  const how = signal ? `was ended by ${signal}` : `exited with ${exitCode}`;
  throw new Error([`${program} ${how}`, ...lastLines(stderr.text, 1)].join(": "));
}
