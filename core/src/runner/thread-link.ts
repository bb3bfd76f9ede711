import type { MessagePort } from "node:worker_threads";
import type { PluginSource, Purpose, RunnerSettings, ToThread } from "./messages.ts";

/** The one Piscina task of a job thread, which lasts as long as the thread. */
export interface ThreadTask {
  port: MessagePort;
  memory: SharedArrayBuffer;
  pace: SharedArrayBuffer;
  settings: RunnerSettings;
  sources: PluginSource[];
  purpose: Purpose;
}

export type OverPort = (ToThread & { series?: number }) | { type: "halt" };

/** From the thread, for the runner itself. What is for the node goes through the pipe, and "read" calls for that. */
export type Signal = { threadId: number } | { program: number; running: boolean } | "read" | "halted";

export const ON_DENO = "Deno" in globalThis;
