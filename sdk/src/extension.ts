import type { Job } from "./job.ts";

/** One attempt, as an extension sees it. */
export interface Attempt {
  readonly job: Job;
  /** The input as the extensions before this one left it. The activity's schema checks it after the last. */
  readonly input: unknown;
}

export type AttemptOutcome =
  { kind: "succeeded"; output: unknown } | { kind: "failed"; error: unknown } | { kind: "snoozed" };

/** Hooks around an attempt. All are optional, and run in the job's thread. */
export interface Extension {
  description?: string;
  /** Applies to every job, whatever its queue lists. */
  allJobs?: boolean;
  /** Return `{input}` to change the input, or `{veto}` to break the job with that reason. */
  before?(attempt: Attempt): BeforeResult | Promise<BeforeResult>;
  /** Call `next` to go on, with another input if you like. What this returns is the output. */
  wrap?(attempt: Attempt, next: (input?: unknown) => Promise<unknown>): unknown;
  /** Sees the outcome and cannot change it: an error thrown here is only logged. */
  after?(attempt: Attempt, outcome: AttemptOutcome): unknown;
}

// biome-ignore lint/suspicious/noConfusingVoidType: a hook with no return statement must fit
type BeforeResult = { input: unknown } | { veto: string } | undefined | void;

/**
 * Defines hooks that change how attempts start, proceed and end.
 *
 * @example
 * const timing = defineExtension({
 *   async wrap({ job }, next) {
 *     const start = performance.now();
 *     try {
 *       return await next();
 *     } finally {
 *       job.log.info("timed", { ms: performance.now() - start });
 *     }
 *   },
 * });
 */
export function defineExtension(extension: Extension): Extension {
  return extension;
}
