import type { JobError, JobState, LogLine } from "../api.ts";
import type { EnqueueOptions, Job, Occurrence, StartOptions } from "../job.ts";
import type { Mail } from "../mail.ts";

/** In a job's first attempt: before it has done anything, once that step is saved, or once it has returned. */
export type Moment = "start" | { afterStep: string } | "end";

export interface TestJobOptions extends EnqueueOptions {
  /** Besides those of the node's options. */
  extensions?: string[];
  occurrence?: Occurrence;
  run?: Job["run"];
  /**
   * With `retry`, the attempt is cut off there as by a crash, and the next follows at once. With `cancel`, the job is
   * cancelled there.
   */
  inject?: { retry: Moment } | { cancel: Moment };
}

/** A job of a `TestNode`. It is kept up to date. Values have been through JSON, and secrets are redacted as on a node. */
export interface TestJob<Output = unknown> {
  readonly id: string;
  readonly activity: string;
  readonly input: unknown;
  readonly options: TestJobOptions;
  readonly state: JobState;
  /** Those made so far. A snooze is none. */
  readonly attempts: number;
  /** When it is due, or was last. */
  readonly runAt: Date;
  /** Undefined until it has succeeded. */
  readonly output: Output | undefined;
  /** That of the last failed attempt, until it succeeds. */
  readonly error: JobError | null;
  /** The last that it gave. */
  readonly progress: unknown;
  /** The saved results, by name. */
  readonly steps: Readonly<Record<string, unknown>>;
  readonly logs: readonly Omit<LogLine, "id">[];
  /** These three are empty unless it has succeeded. */
  readonly children: readonly TestJob[];
  readonly mails: readonly Mail[];
  readonly flows: readonly (StartOptions & { flow: string; input?: unknown })[];
  /** Resolves once no attempt of it is running. */
  settled(): Promise<this>;
  /** Aborts its signal, and waits for it to return. It throws if that takes the 1.5 s after which a node ends its thread. */
  cancel(): Promise<this>;
  /** Runs it again now, as an operator would a job that is broken, cancelled or scheduled. */
  retry(): Promise<this>;
}
