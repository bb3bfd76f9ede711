import { Console } from "node:console";
import { Writable } from "node:stream";
import { format } from "node:util";
import { shorten } from "@millrace/sdk/executor/describe-error";
import { LOG_LIMITS } from "@millrace/sdk/executor/job-log";
import { owner } from "@millrace/sdk/executor/owner";
import type { LogLevel } from "../messages.ts";
import { RunningJob } from "./job.ts";
import type { Outlet } from "./outlet.ts";

/** Sends what a job prints to that job's log, and what a plugin prints outside any job to the node's. */
export function captureConsole(outlet: Outlet): void {
  function print(level: LogLevel, text: string): void {
    const job = owner.getStore();
    if (job instanceof RunningJob) job.log[level](text);
    else outlet.say(["print", level, shorten(text, LOG_LIMITS.message)]);
  }

  const writer =
    (level: LogLevel) =>
    (chunk: string | Uint8Array, ...rest: unknown[]) => {
      print(level, Buffer.from(chunk).toString().replace(/\n$/, ""));
      const written = rest.at(-1);
      if (typeof written === "function") queueMicrotask(() => written());
      return true;
    };
  process.stdout.write = writer("info");
  process.stderr.write = writer("error");

  const [stdout, stderr] = (["info", "error"] as const).map((level) =>
    Object.assign(new Writable(), { write: writer(level) }),
  );
  Object.assign(console, new Console({ stdout: stdout as Writable, stderr, colorMode: false, ignoreErrors: false }));
  for (const level of ["debug", "warn"] as const)
    console[level] = (...args: unknown[]) => print(level, format(...args));
}
