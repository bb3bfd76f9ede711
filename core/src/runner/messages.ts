/** All that the kernel and a runner know of each other. Users' values travel as JSON text. */

import type { Trace } from "@millrace/sdk";
import type { JobError } from "@millrace/sdk/api";
import type { JobTerms } from "@millrace/sdk/executor/job";
import type { Answer, JobSaid, LogLevel, Manifest, Question, ThreadOutcome } from "@millrace/sdk/executor/protocol";
import type { Slot } from "../expressions/template.ts";

export type * from "@millrace/sdk/executor/protocol";

export interface RunnerSettings {
  folder: string;
  /** For compiled TypeScript. */
  cacheFolder: string;
  maxMemoryMb: number;
  /** Files of the node that may lie outside `data/`, and that `job.path` keeps closed. */
  ownFiles: string[];
  /** Its jobs run for long, so it looks at its threads seldom, and reports no usage. */
  calm?: boolean;
}

export interface CompiledFile {
  code: string;
  async: boolean;
  /** The files that its specifiers stand for, where those are the plugin's own. */
  imports: Record<string, string>;
}

export interface PluginCode {
  entry: string;
  files: Record<string, CompiledFile>;
  /** The same for those that were read together. */
  round: string;
}

export interface PluginSource {
  kind: "bundled" | "path" | "package";
  /** A bundled plugin's name, an absolute path, or an npm package's name. */
  specifier: string;
  /** As it was inspected. Absent: it is read from its files. */
  code?: PluginCode;
  /** JSON. For a thread that describes the plugin: it does not load unless its own schema takes this. */
  trialConfig?: string;
  /** The same, for the options of its formats and channels. */
  trialOptions?: OptionsTrial[];
}

export interface OptionsTrial {
  /** Such as `reader csv`. */
  way: string;
  /** Where the options stand, for the faults. */
  field: string;
  json: string;
}

export interface Place {
  file: string;
  line: number | null;
}

export type LoadError = Place & { message: string; faults?: { field: string; message: string }[] };

/** A name, `*.domain` or `*`; or an address, which with `bits` is the start of a range. */
export type HostRule = ({ name: string } | { address: string; bits?: number }) & { port?: number };

/** A relative path starts at the project's folder. */
export interface FolderRule {
  path: string;
  write: boolean;
}

/** Where the jobs of a context may go. */
export interface Reach {
  context: string;
  hosts: HostRule[];
  folders: FolderRule[];
}

/** Whether jobs are slowed while their node is throttled. `system` leaves it to the node's setting. */
export type ThrottleMode = "system" | "on" | "off";

/** How a throttled node slows jobs. Each delay is in milliseconds, and is taken 3 − priority times. */
export interface Pace {
  byDefault: boolean;
  phase: number;
  record: number;
}

/** What a feature has set for one job, as far as its thread is concerned. */
export interface ThreadTerms extends JobTerms {
  /** The span that asked for the job. */
  trace?: Trace;
  /** For a job that pauses by itself as it goes. Any other goes by its queue, and pauses once before it starts. */
  throttle?: ThrottleMode;
  /** The expressions in its input. Unless a driver fills them, they see `occurrence`'s fields and `scope`. */
  slots?: Slot[];
  scope?: Record<string, unknown>;
  /** A feature's code that runs around the whole attempt, with what it needs to know. */
  driver?: { name: string; [more: string]: unknown };
  /** What its definition names, and so allows besides its context. */
  allow?: { hosts?: HostRule[]; folders?: FolderRule[]; secrets?: string[] };
}

/**
 * `input` is null when it is large, and the thread asks for it. `resumed` says that it may have saved steps. `reach` is
 * a place in the batch's `reaches`. `terms` is JSON. `cargo` is what a feature added to the claim. `span` is this
 * attempt's own, on a node that exports spans.
 */
export type JobOrder = [
  id: number,
  activity: string,
  attempt: number,
  resumed: 0 | 1,
  input: string | null,
  reach: number,
  priority: number,
  terms?: string,
  cargo?: string,
  span?: Trace,
];

export interface Batch {
  queue: string;
  extensions: string[];
  throttle: ThrottleMode;
  reaches: Reach[];
  jobs: JobOrder[];
  /** All at once instead of one after another. */
  together: boolean;
}

export type ToThread =
  | { type: "run"; batch: Batch }
  | { type: "abort"; id: number; reason: string }
  | { type: "tear-down" }
  | ({ type: "answer"; call: number; error?: string } & Answer);

/**
 * A thread that is to `describe` the plugins sends their schemas and runs no jobs. Only a `shared` one goes on before
 * the node has what it said: the others are there because a crash is expected, and their last words matter.
 */
export type Purpose = "shared" | "solo" | "describe";

export type ToRunner =
  | { type: "start-thread"; thread: number; sources: PluginSource[]; purpose: Purpose }
  | { type: "tell"; thread: number; message: ToThread }
  | { type: "take-back"; thread: number }
  | { type: "end-thread"; thread: number }
  /** Null while the node is not throttled. */
  | { type: "pace"; pace: Pace | null }
  /** The runner ends itself unless this is repeated within `milliseconds`. */
  | { type: "lease"; milliseconds: number };

/** Whose code it was: a job's, a plugin's from the time it loaded, some plugin's and no job's, or nobody can tell. */
export type Culprit = { id: number; attempt: number } | { source: number } | { noJob: true } | null;

/** One line in a thread's pipe. */
export type Said =
  | ["loading", source: number, at: Place | null]
  | ["compiling", source: number]
  /** With a stamp for each file that was read or looked for. */
  | ["compiled", source: number, stamps: Record<string, string>, code: PluginCode | null]
  | ["loaded", source: number, manifest: Manifest, at: Place]
  | ["not-loaded", source: number, error: LoadError]
  | ["ready"]
  /** The time of the starts and ends that follow. */
  | ["time", at: number]
  | ["start", id: number]
  /** The short form of a success without children. */
  | ["done", id: number, output: string]
  | ["end", id: number, outcome: ThreadOutcome]
  | ["heard-abort", id: number]
  | JobSaid
  | ["print", level: LogLevel, message: string]
  /** The throttle has held the job for `milliseconds` in this attempt so far. */
  | ["pause", id: number, milliseconds: number, pausing: boolean]
  | ["ask", id: number, call: number, question: Question]
  /** It is about to set that plugin up. */
  | ["ask-config", call: number, plugin: string]
  | ["torn-down"]
  /** The job receives through a channel of that plugin. */
  | ["receives", id: number, plugin: string]
  | ["uncaught", culprit: Culprit, error: JobError]
  | ["exit", culprit: Culprit, error: JobError];

export type FromRunner =
  /** Whole lines, each the JSON of a `Said`. */
  | { type: "said"; thread: number; lines: string }
  /** The last `count` jobs of the thread's batch will not start. */
  | { type: "taken-back"; thread: number; count: number }
  /** Comes after all that the thread said. `error` says why, unless it was asked to end. */
  | { type: "thread-ended"; thread: number; error?: string }
  /** The thread was asked to end, and only the end of the runner will do that. */
  | { type: "thread-stuck"; thread: number }
  | { type: "ending"; because: string }
  | { type: "usage"; cpuMs: number; at: number };
