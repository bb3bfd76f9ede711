import type { JobLog } from "@millrace/sdk";
import { stringifyJson } from "@millrace/sdk/json";
import type { LogLevel } from "../../runner/messages.ts";
import type { Result } from "../runners/held-job.ts";
import type { ThreadListener } from "../runners/thread.ts";
import type { Cycle } from "./cycle.ts";

const LONGEST_LINE = 16_000;

export interface InNodeCycle {
  /** It must return soon after this. */
  signal: AbortSignal;
  log: JobLog;
  /** Becomes the status text. */
  progress(text: string): void;
}

export type InNodeWork = (cycle: InNodeCycle) => Promise<unknown>;

/** Runs the product's own work in the node. Nothing can end that by force, so forcing it only gives it up. */
export function runInNode(cycle: Cycle, work: InNodeWork, listener: ThreadListener): void {
  const { job } = cycle;
  const stop = new AbortController();
  let over = false;

  function end(result: Result): void {
    if (!over) listener.ended(job, result, Date.now());
    over = true;
  }
  const at = (level: LogLevel) => (message: string, fields?: Record<string, unknown>) => {
    const json = fields ? stringifyJson(fields) : null;
    listener.logged(["log", job.id, job.attempts + 1, Date.now(), level, message.slice(0, LONGEST_LINE), json]);
  };
  const run = async (): Promise<Result> => {
    const output = await work({
      signal: stop.signal,
      log: { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") },
      progress: (text) => listener.progressed(job, JSON.stringify(text)),
    });
    return { kind: "succeeded", output: stringifyJson(output ?? null), children: [] };
  };

  cycle.pid = process.pid;
  cycle.host = {
    abort: (reason) => stop.abort(new DOMException(reason, "AbortError")),
    force(result) {
      stop.abort();
      end(result);
    },
  };
  job.startedAt = Date.now();
  run().then(end, ({ name, message, stack }: Error) =>
    end({ kind: "failed", error: { name, message, stack }, final: true }),
  );
}
