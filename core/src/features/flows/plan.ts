/** A flow as a run keeps it: all that the store needs to start each step, whatever becomes of the definitions. */
import type { JobWithTerms } from "../../kernel/jobs/terms.ts";
import type { PlannedDriver } from "./terms.ts";

export interface PlannedJob {
  job: Omit<JobWithTerms, "priority">;
  priority?: number;
  driver?: PlannedDriver;
  /** Its input depends on the run's data. */
  takesData?: true;
  privileged?: true;
}

export interface PlannedStep {
  name: string;
  activity?: string;
  flow?: string;
  /** Positions of steps. */
  after: number[];
  next: number[];
  own: PlannedJob;
  /** For a forEach: the job of each item. */
  each?: PlannedJob;
  concurrency?: number;
}

/** The steps of a flow and of those below it, by the flows' names. */
export type Plan = Record<string, PlannedStep[]>;

export interface StoredPlan {
  hash: string;
  json: string;
}

/** The positions of all the steps that one comes after, however far back. */
export function ancestorsOf(steps: { after: number[] }[], position: number): Set<number> {
  const found = new Set(steps[position]?.after);
  // A set's iterator also reaches what is added meanwhile.
  for (const each of found) for (const earlier of steps[each]?.after ?? []) found.add(earlier);
  return found;
}
