import type { Origin } from "@millrace/sdk/api";
import { parseJson } from "@millrace/sdk/json";
import type { ThreadTerms } from "../../runner/messages.ts";
import type { NewJob } from "../../store/jobs/enqueue.ts";
import type { QueueSpec } from "../queues/spec.ts";

/** What a feature has set for one job. It travels with every claim, so it stays small. */
export interface Terms extends ThreadTerms {
  origin?: Origin;
  /** The instant by which it should have succeeded. It only raises alerts. */
  deadline?: number;
  /** In place of those of its queue. A null timeout is none. */
  retry?: Partial<QueueSpec["retry"]>;
  timeout?: string | null;
  holdLockKey?: Partial<QueueSpec["holdLockKey"]>;
  /** What the jobs that it enqueues get, and theirs in turn. */
  lineage?: Pick<Terms, "origin" | "run" | "allow"> & { place?: string };
}

export type JobWithTerms = NewJob & { terms?: Terms };

const NONE: Terms = Object.freeze({});
const read = new WeakMap<object, Terms>();

export function termsOf(job: { terms?: string | null }): Terms {
  if (!job.terms) return NONE;
  if (!read.has(job)) read.set(job, parseJson(job.terms) as Terms);
  return read.get(job) as Terms;
}

/** Changes the child. */
export function inherit(child: JobWithTerms, { lineage }: Terms): void {
  if (!lineage) return;
  const { place, ...passed } = lineage;
  child.place = place;
  child.terms = { ...child.terms, ...passed, lineage };
}
