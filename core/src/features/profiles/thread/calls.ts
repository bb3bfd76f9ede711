import type { RunningJob } from "../../../runner/thread/job.ts";
import type { Calls } from "../protocol.ts";

/** The node's answers, as methods. */
export function callsOf(job: RunningJob): Calls {
  const ask =
    (_target: Calls, name: string) =>
    (...args: unknown[]) =>
      job.call(`profile.${name}`, args);
  return new Proxy({} as Calls, { get: ask });
}
