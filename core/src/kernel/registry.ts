import type { BuiltInActivity } from "./dispatch/built-in.ts";
import type { Tracer } from "./jobs/trace.ts";
import type { HeldJob } from "./runners/held-job.ts";

/** What the features add to the running of jobs. They fill it before the kernel starts. */
export class Registry {
  /** Activities that run in the node, in the `system` queue. */
  readonly builtIns = new Map<string, BuiltInActivity>();
  /** Answers to a thread's `job.call`. One is asked again for as long as the database is away. */
  readonly calls = new Map<string, (job: HeldJob, body: never) => unknown>();
  /**
   * Checks what a job left with `addEffect`, and gives what the store's writer of that name gets. A Refusal breaks
   * the job. An effect that has no entry here reaches its writer as it is.
   */
  readonly effects = new Map<string, (job: HeldJob, value: never) => unknown>();
  tracer: Tracer | undefined;
}
