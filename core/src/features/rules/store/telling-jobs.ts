import type { JobState } from "@millrace/sdk/api";
import type { Session } from "../../../store/database.ts";
import { stateOf } from "../../../store/records.ts";
import { jobs } from "../../../store/schema.ts";

const WORST_FIRST: JobState[] = ["broken", "running", "queued", "scheduled", "cancelled", "succeeded"];

/** `moreJobs` is JSON. */
type Started = { jobId: number | null; moreJobs: string | null };

export const jobsOf = ({ jobId, moreJobs }: Started): number[] =>
  jobId === null ? [] : [jobId, ...JSON.parse(moreJobs ?? "[]")];

/**
 * Of an occurrence's several jobs, the one that stands for it: so it has succeeded only if all have.
 * The function that this gives knows nothing of an occurrence with one job, or with all of them removed.
 */
export async function tellingJobs(
  { db, dialect }: Session,
  occurrences: Started[],
): Promise<(occurrence: Started) => { jobId: number; state: JobState } | undefined> {
  const ids = occurrences.filter(({ moreJobs }) => moreJobs !== null).flatMap(jobsOf);
  const { id, stage, running } = jobs;
  const rows = ids.length > 0 ? await db.select({ id, stage, running }).from(jobs).where(dialect.among(id, ids)) : [];
  const states = new Map(rows.map((row) => [row.id, stateOf(row)]));
  return (occurrence) => {
    if (occurrence.moreJobs === null) return undefined;
    const own = jobsOf(occurrence);
    for (const state of WORST_FIRST) {
      const jobId = own.find((each) => states.get(each) === state);
      if (jobId !== undefined) return { jobId, state };
    }
    return undefined;
  };
}
