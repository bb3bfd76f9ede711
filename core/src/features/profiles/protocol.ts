/** What the node and the job threads of this feature tell each other. */
import type { ConversionReport, Phase, RejectedRecord } from "@millrace/sdk/api";
import type { BlobContent, Shelf } from "../../blobs/shelf.ts";
import type { ProfileSpec } from "./spec.ts";

export const CONVERT = "system.profile";
export const TRY = "system.tryProfile";
export const IMPORT = "system.import";
export const START = "system.startProfile";
/** The name of the watcher of the jobs that convert, and of the effect that saves a conversion. */
export const PROFILES = "profiles";
/** That of the jobs that start them for a rule. */
export const STARTERS = "profile-starters";

/** What is known of an input, apart from its bytes. */
export interface Source {
  name?: string;
  contentType?: string;
  charset?: string;
}

/** The input of a profile's job. */
export interface Order extends Source {
  profile: string;
  version: number;
  size: number;
  receivedAt: string;
  /** Random. The idempotency keys of its deliveries begin with it. */
  key: string;
  /** Its sender waits for the result. */
  awaited?: true;
  restartOf?: string;
  replayOf?: string;
}

/** What phases 2 to 5 have made. Once it is saved, a retry goes on from it. */
export interface Converted<Blob = BlobContent> {
  report: ConversionReport;
  contentType: string;
  extension: string;
  /** In place of the input's. */
  name?: string;
  result?: Blob;
  /** A line for each record: a list of it and, if records are delivered one by one, its document in base64. */
  records?: Blob;
  /** A line for each `Rejection`. */
  rejects?: Blob;
}

export const SPOOLS = ["result", "records", "rejects"] as const;
export type SavedBlob = Extract<BlobContent, { id: number }>;

/** `places` name its rows: a line, which of the rows that start on it, and which of the input's files. */
export type Rejection = RejectedRecord & { places: string[] };

/** Comes with the claim. */
export interface Cargo {
  /** Absent once the backup is gone. */
  input?: SavedBlob;
  /** The input in base64, if it is short. */
  content?: string;
  /** That in which the search reads it, if it is indexed. */
  indexedAs?: string;
  /** The rejections that a replay takes. */
  picks?: SavedBlob;
  converted?: Converted<SavedBlob>;
  /** For the store and each delivery, how many have succeeded. */
  delivered?: number[];
}

export interface TrialOrder extends Source {
  profile: string;
  spec: ProfileSpec;
  /** Base64. */
  sample: string;
  /** Each record is a document of its own, and the first one's is the result. */
  apart: boolean;
}

export interface ImportOrder {
  profile: string;
  version: number;
}

export interface StartOrder {
  profile: string;
  input?: unknown;
  files?: { path: string; name: string; size: number }[];
  /** Those of the files that an earlier job of the rule was given, which did not succeed. */
  leftOver?: LeftOver[];
}

export interface LeftOver {
  name: string;
  jobId: number;
}

export interface Handover extends Source {
  profile: string;
  blob: BlobContent;
  id: string;
  /** JSON. */
  cursor?: string;
}

/** The questions of `job.call`, each under `profile.` and its name. */
export interface Calls extends Shelf {
  spec(profile: string, version: number): Promise<ProfileSpec>;
  mostBytes(): Promise<number>;
  accept(handover: Handover): Promise<{ jobId: string; duplicate: boolean }>;
  /** Takes over the jobs that these files have had. Gives their names. */
  adopt(leftOver: LeftOver[]): Promise<string[]>;
  /** JSON. */
  cursor(profile: string): Promise<string | null>;
  setCursor(profile: string, cursor: string): Promise<void>;
  decodedAs(encoding: string): Promise<void>;
  saveConverted(converted: Converted): Promise<Converted<SavedBlob>>;
  saveDelivered(delivered: number[]): Promise<void>;
}

export const blankReport = (phase: Phase): ConversionReport => ({
  phase,
  counts: { bytesRead: 0, parsed: 0, rejected: 0, mapped: 0, bytesWritten: 0, stored: 0, delivered: 0 },
  timings: {},
});
