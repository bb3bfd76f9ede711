/** How a trace goes from a caller to a job, and on from there. This needs no library, and no exporter. */
import type { Trace } from "@millrace/sdk";
import type { Ending } from "../../store/jobs/finish.ts";
import type { HeldJob } from "../runners/held-job.ts";
import { type JobWithTerms, termsOf } from "./terms.ts";

/** Makes a span of each attempt. */
export interface Tracer {
  /** Before the job goes to a thread. It may be taken back, and then there is no `ended`. */
  begin(job: HeldJob): Trace;
  ended(job: HeldJob, ending: Ending): void;
}

/** A later version than 00 may have more fields, and begins with the same. */
const TRACEPARENT = /^(?!ff|00.{54})[\da-f]{2}-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-([\da-f]{2})(?:-|$)/;
const MEMBER = /^[a-z\d][a-z\d_*/@-]{0,255}=[ -+\--<>-~]{1,256}$/;
const MOST = { members: 32, characters: 512 };
/** `sampled` and `random`. The standard has the others cleared. */
const KNOWN_FLAGS = 0b11;

/** From the two headers. A malformed `traceparent` is no trace, and a malformed `tracestate` is left out. */
export function readTrace(parent: string | undefined, state = ""): Trace | undefined {
  const [, traceId, spanId, flags] = TRACEPARENT.exec(parent ?? "") ?? [];
  if (!flags) return undefined;
  const traceparent = `00-${traceId}-${spanId}-0${Number.parseInt(flags, 16) & KNOWN_FLAGS}`;
  const members = state.split(",").flatMap((member) => member.trim() || []);
  if (members.length > MOST.members || !members.every((member) => MEMBER.test(member))) return { traceparent };
  while (members.join().length > MOST.characters) members.pop();
  return members.length > 0 ? { traceparent, tracestate: members.join() } : { traceparent };
}

/** What a job hands on: its attempt's span, or where no spans are made, the trace as it came. */
export const traceOf = (job: HeldJob): Trace | undefined => job.span ?? termsOf(job).trace;

/** Changes the job, and gives it back. */
export function inTrace<Job extends JobWithTerms>(job: Job, trace: Trace | undefined): Job {
  if (trace) job.terms = { ...job.terms, trace };
  return job;
}
