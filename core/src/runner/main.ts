/** A runner: the child process that holds the thread pool. It decides nothing; the node's kernel does. */

import { fileURLToPath } from "node:url";
import { Piscina } from "piscina";
import { warm } from "../launch/warm.ts";
import { JobThread } from "./job-thread.ts";
import type { FromRunner, RunnerSettings, ToRunner } from "./messages.ts";
import { SharedPace } from "./shared-pace.ts";
import { ON_DENO } from "./thread-link.ts";

const LOOK_EVERY = { busy: 20, idle: 250 };
const USAGE_EVERY = 50;

const settings = JSON.parse(process.argv[2] as string) as RunnerSettings;
const nodePid = Number(process.argv[3]);
const threads = new Map<number, JobThread>();
const pace = new SharedPace();
const pool = new Piscina({
  filename: fileURLToPath(new URL("./job-thread.cjs", import.meta.url)),
  minThreads: 0,
  maxThreads: Number.MAX_SAFE_INTEGER,
  atomics: "disabled",
  recordTiming: false,
  // On Deno a thread at its heap limit hangs with no event, so there the runner's own limit must come first.
  resourceLimits: { maxOldGenerationSizeMb: settings.maxMemoryMb * (ON_DENO ? 2 : 0.5) },
});
pool.on("error", (error: Error) => console.error(error));

/** The runner leads a process group, so this also ends the programs that its jobs started. */
function die(): void {
  process.kill(process.platform === "win32" ? process.pid : -process.pid, "SIGKILL");
}

function send(message: FromRunner, then?: () => void): void {
  // These two are the end of the runner, and the outcomes that other threads have ready should not go with it.
  if (message.type === "thread-stuck" || message.type === "ending")
    for (const thread of threads.values()) thread.forward();
  process.send?.(message, undefined, undefined, (error: Error | null) => (error ? die() : then?.()));
}

let nextLook: NodeJS.Timeout | undefined;
let lookingOften = false;
let usageSentAt = 0;

function look(): void {
  // No `disconnect` comes if the node died while this process was loading or, on Deno, with a message unread.
  if (!process.connected || process.ppid !== nodePid) die();
  for (const thread of threads.values()) thread.forward();
  if (performance.now() - usageSentAt >= USAGE_EVERY) {
    usageSentAt = performance.now();
    // Buffers count toward no heap limit.
    if (process.memoryUsage.rss() > settings.maxMemoryMb * 2 ** 20) {
      send({ type: "ending", because: `ran out of memory: a runner may take ${settings.maxMemoryMb} MB` }, die);
      setTimeout(die, 100);
    }
    const { user, system } = process.cpuUsage();
    if (lookingOften && !settings.calm) send({ type: "usage", cpuMs: (user + system) / 1000, at: Date.now() });
  }
  lookAgain([...threads.values()].some((thread) => thread.busy));
}

function lookAgain(often: boolean): void {
  clearTimeout(nextLook);
  lookingOften = often;
  nextLook = setTimeout(look, often && !settings.calm ? LOOK_EVERY.busy : LOOK_EVERY.idle);
}

let leaseTimer: NodeJS.Timeout | undefined;

function obey(message: ToRunner): void {
  switch (message.type) {
    case "start-thread": {
      const { thread, sources, purpose } = message;
      threads.set(
        thread,
        new JobThread(pool, thread, { settings, sources, purpose, pace: pace.memory }, send, () =>
          threads.delete(thread),
        ),
      );
      break;
    }
    case "tell":
      threads.get(message.thread)?.tell(message.message);
      break;
    case "take-back":
      threads.get(message.thread)?.takeBack();
      break;
    case "end-thread":
      threads.get(message.thread)?.end();
      break;
    case "pace":
      pace.write(message.pace);
      return;
    case "lease":
      clearTimeout(leaseTimer);
      leaseTimer = setTimeout(die, message.milliseconds);
      return;
  }
  if (!lookingOften) lookAgain(true);
}

process.on("message", (message) => obey(message as ToRunner));
process.on("disconnect", die);
look();
warm();
