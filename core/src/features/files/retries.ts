import type { Newcomer } from "./compare.ts";
import type { CompleteSet } from "./sets.ts";

const isUnchanged = ({ earlier, hash }: Newcomer): boolean => earlier !== undefined && earlier.hash === hash;

/**
 * For `cycle: until-success`: which jobs of broken sets run again, and which of the sets found are new. A job does not
 * run again while one of its files is being replaced, or when a new set takes one over.
 */
export function sortOut(
  brokenJobs: number[],
  found: CompleteSet[],
  newcomers: Newcomer[],
): { retries: number[]; sets: CompleteSet[] } {
  const broken = new Set<number | undefined>(brokenJobs);
  for (const file of newcomers) if (!isUnchanged(file)) broken.delete(file.earlier?.set.jobId);
  // With `reprocess` a broken set's files are all new again, and its job is still the one to run.
  const sets = found.filter(({ fresh }) => !fresh.every(({ earlier }) => broken.has(earlier?.set.jobId)));
  for (const { fresh, siblings } of sets)
    for (const entry of [...siblings, ...fresh.map(({ earlier }) => earlier)]) broken.delete(entry?.set.jobId);
  return { retries: brokenJobs.filter((id) => broken.has(id)), sets };
}
