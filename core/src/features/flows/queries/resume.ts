import { sql } from "drizzle-orm";
import { retry } from "../../../store/jobs/retry.ts";
import type { Write } from "../../../store/write.ts";
import { readyAgain } from "./cascade.ts";
import { advance } from "./follow.ts";
import { lockRuns } from "./numbers.ts";
import { holdersOfRuns, loadHolders } from "./tree.ts";

/** Runs again what is broken or cancelled, also while other steps are under way. False if there is nothing of the kind. */
export async function resumeRun(write: Write, id: number): Promise<boolean> {
  if ((await retry(write, { id })).count > 0) return true;
  await lockRuns(write);
  const stuck = sql`${holdersOfRuns(write, [id])} and phase in ('waking', 'live') and broken + cancelled > 0`;
  const holders = [...(await loadHolders(write, stuck)).values()];
  if (holders.length === 0) return false;
  await readyAgain(write, holders);
  await advance(write, holders);
  return true;
}
