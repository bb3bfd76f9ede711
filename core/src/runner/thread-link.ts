import type { MessagePort } from "node:worker_threads";
import type { PluginSource, RunnerSettings, ToThread } from "./messages.ts";

/** The one Piscina task of a job thread, which lasts as long as the thread. */
export interface ThreadTask {
  port: MessagePort;
  memory: SharedArrayBuffer;
  settings: RunnerSettings;
  sources: PluginSource[];
  describe: boolean;
}

export type OverPort = (ToThread & { series?: number }) | { type: "halt" };

/** From the thread: its id at first, then only a call to read the pipe. */
export type Signal = { threadId: number } | "read" | "halted";

export const ON_DENO = "Deno" in globalThis;
