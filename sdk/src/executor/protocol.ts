/** What the executor tells whoever hosts it, and asks of them. Users' values travel as JSON text. */
import type { JobError, Language } from "../api.ts";

export interface ActivityManifest {
  description?: string;
  input?: Record<string, unknown>;
  jobsPerThread: number;
  ownRunner: boolean;
  privileged?: boolean;
}

/** One way of a format or a channel. `options` is a JSON Schema. */
export interface WayManifest {
  options?: Record<string, unknown>;
}

export interface FormatManifest {
  description?: string;
  reader?: WayManifest;
  writer?: WayManifest & { extension: string };
}

export interface ChannelManifest {
  description?: string;
  /** One that listens has no interval. */
  receiver?: WayManifest & { interval?: string };
  sender?: WayManifest & { takes: "bytes" | "records" };
}

/** What a plugin offers, by full names. That of an earlier release has no formats and channels. */
export interface Manifest {
  name: string;
  /** By way, such as `reader csv`: the options that only the plugin's own schema can judge; true for all. */
  refined?: Record<string, string[] | true>;
  description?: string;
  version?: string;
  /** A JSON Schema. */
  config?: Record<string, unknown>;
  activities: Record<string, ActivityManifest>;
  extensions: Record<string, { description?: string; allJobs: boolean }>;
  formats?: Record<string, FormatManifest>;
  channels?: Record<string, ChannelManifest>;
  services?: Record<string, OfferedService>;
}

/** A part of a service's definition. */
export interface OfferedService {
  activity: string;
  input?: unknown;
  title?: Partial<Record<Language, string>>;
  description?: Partial<Record<Language, string>>;
  every?: string;
  silentAfter?: string;
  killAfter?: string;
}

/** Whether the name of a step or a state holds a secret, and the secrets that its value holds. */
export interface SecretMarks {
  secretName?: boolean;
  secrets?: string[];
}

export type Question =
  | { ask: "input" }
  | { ask: "input-with-secrets" }
  | { ask: "secret"; name: string }
  /** Of a feature in the node. `body` and the answer's value are JSON. */
  | { ask: "call"; name: string; body: string }
  | ({ ask: "step"; name: string } & SecretMarks)
  /** `added` is JSON: what the step's work added to the job. */
  | ({ ask: "save-step"; name: string; result: string; added?: string } & SecretMarks)
  | ({ ask: "state"; key: string } & SecretMarks)
  | ({ ask: "set-state"; key: string; value: string | null } & SecretMarks);

/** An admin has stored a `named` one. */
export interface GivenSecret {
  value: string;
  named: boolean;
}

export interface Answer {
  value?: string;
  /** What was saved with a step. */
  added?: string;
  /** Those that are in the value. */
  secrets?: GivenSecret[];
}

/** The secrets that a job's children hold, to be taken out of their inputs and out of their keys. */
export interface HeldSecrets {
  inData: string[];
  inNames: string[];
}

/** Each child is the JSON of a request to `POST /jobs`. Each effect is JSON, under the name of its feature. */
export interface Added {
  children: string[];
  secrets?: HeldSecrets;
  effects?: Record<string, string[]>;
}

export type ThreadOutcome =
  | ({ kind: "succeeded"; output: string; waits?: boolean } & Added)
  /** `retryAfter` is the least wait before a retry, in milliseconds. */
  | { kind: "failed"; error: JobError; final: boolean; retryAfter?: number }
  | { kind: "snoozed"; milliseconds: number };

export type LogLevel = "debug" | "info" | "warn" | "error";

export type JobSaid =
  | ["log", id: number, attempt: number, at: number, level: LogLevel, message: string, fields: string | null]
  | ["progress", id: number, progress: string];

/** A job's way to its host. */
export interface JobLink {
  say(said: JobSaid): void;
  ask(id: number, question: Question): Promise<Answer>;
}
