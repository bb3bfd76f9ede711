import type { Job } from "./job.ts";

/** One attempt, as an extension sees it. */
export interface Attempt {
  readonly job: Job;
  /** The input as the extensions before this one left it. The activity's schema checks it after the last. */
  readonly input: unknown;
}

export type AttemptOutcome =
  { kind: "succeeded"; output: unknown } | { kind: "failed"; error: unknown } | { kind: "snoozed" };

/** A profile's job, as an extension sees it. */
export interface Conversion {
  readonly job: Job;
  readonly profile: string;
  /** What is known of the input, apart from its bytes. */
  readonly source: { name?: string; contentType?: string; size: number };
}

/** A delivery that has succeeded. */
export interface Delivered {
  readonly channel: string;
  /** Its idempotency key. */
  readonly key: string;
  /** With `per: record`, the mapped record. */
  readonly record?: unknown;
  /** What the channel answered, such as the path of a file. */
  readonly receipt: unknown;
}

type Bytes = Uint8Array | AsyncIterable<Uint8Array>;

/** One of the files that an input holds. */
export interface InputFile {
  /** It may have folders. */
  name?: string;
  contentType?: string;
  size?: number;
  /** They are read before the next file is asked for. */
  bytes: Bytes;
}

/** What a profile has written: its whole result, or with `per: record` one record's document. */
export interface Output {
  readonly bytes: AsyncIterable<Uint8Array>;
  /** Of a file name, without the dot. */
  readonly extension: string;
  readonly contentType: string;
}

/** Hooks around an attempt, and between the phases of a profile. All are optional, and run in the job's thread. */
export interface Extension {
  description?: string;
  /** Applies to every job, whatever its queue lists. */
  allJobs?: boolean;
  /** Return `{input}` to change the input, or `{veto}` to break the job with that reason. */
  before?(attempt: Attempt): HookResult<{ input: unknown } | { veto: string }>;
  /** Call `next` to go on, with another input if you like. What this returns is the output. */
  wrap?(attempt: Attempt, next: (input?: unknown) => Promise<unknown>): unknown;
  /** Sees the outcome and cannot change it: an error thrown here is only logged. */
  after?(attempt: Attempt, outcome: AttemptOutcome): unknown;

  /**
   * Return `{bytes}` to read others in place of the input, or `{files}` to parse several in turn. Later extensions then
   * see each of those. The backup stays as it came.
   */
  beforeParse?(
    conversion: Conversion,
    bytes: AsyncIterable<Uint8Array>,
  ): HookResult<{ bytes: Bytes } | { files: AsyncIterable<InputFile> } | { veto: string }>;
  /** For each record, before it is mapped. Return `{record}` to change it, or `{skip: true}` to leave it out. */
  afterParse?(
    conversion: Conversion,
    record: unknown,
  ): HookResult<{ record: unknown } | { skip: true } | { veto: string }>;
  /** Return another output, such as a packed one, to be saved and delivered in its place. */
  afterFormat?(
    conversion: Conversion,
    output: Output,
  ): HookResult<{ bytes: Bytes; extension?: string; contentType?: string }>;
  /** Sees each delivery once it is saved as done: an error thrown here is only logged. */
  afterDelivery?(conversion: Conversion, delivered: Delivered): unknown;
}

// biome-ignore lint/suspicious/noConfusingVoidType: a hook with no return statement must fit
type HookResult<Verdict> = Verdict | undefined | void | Promise<Verdict | undefined | void>;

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
