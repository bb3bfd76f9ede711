import type { JobState } from "@millrace/sdk/api";
import { eq } from "drizzle-orm";
import { stateOf } from "../records.ts";
import { jobs } from "../schema.ts";
import type { Write } from "../write.ts";
import { type JobFilter, matching } from "./filter.ts";
import { hold, type Standing } from "./move.ts";

const BATCH = 1000;

/** One job or several, or the next batch of those that match a filter, with ids above `after` and up to `upTo`. */
export type Selection =
  { id: number } | { ids: number[] } | { filter: JobFilter & { state: JobState }; after: number; upTo: number };

/** What an action on a selection came to. `last` is the `after` of the next batch, if there can be one. */
export interface Acted {
  count: number;
  last?: number;
}

/** Holds the selected jobs, and does `action` to those that `fit`. */
export async function actOn(
  write: Write,
  selection: Selection,
  fits: (job: Standing) => boolean,
  action: (held: Standing[]) => Promise<void>,
): Promise<Acted> {
  let held: Standing[];
  let last: number | undefined;
  if ("id" in selection) held = await hold(write, eq(jobs.id, selection.id));
  else if ("ids" in selection) held = await hold(write, write.dialect.among(jobs.id, selection.ids));
  else {
    const { filter, after, upTo } = selection;
    const found = await hold(write, await matching(write, filter, { order: "asc", limit: BATCH, past: after }));
    held = found.filter((job) => job.id <= upTo && stateOf(job) === filter.state);
    last = found.at(-1)?.id;
    if (last !== undefined && last >= upTo) last = undefined;
  }
  const fitting = held.filter(fits);
  if (fitting.length > 0) await action(fitting);
  return { count: fitting.length, last };
}
