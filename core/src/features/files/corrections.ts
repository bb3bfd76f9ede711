/** When a file that runs again brings along the others of its last set. */
import type { Newcomer } from "./compare.ts";
import type { Entry } from "./store/entries.ts";
import type { Watch } from "./watch.ts";

/** A processed file that can run again beside new ones. `at` is where it is now, in its folder or in `copyTo`. */
export interface Sibling extends Entry {
  at?: string;
  /** It joins a correction even if that is a set without it, since it would otherwise never be processed. */
  comesAlong?: boolean;
}

export interface Circumstances {
  watch: Watch;
  cycleDay: number;
  reprocess: boolean;
}

/** A year and a month, or six digits in a row. */
const DATED = /\d{4}[-_.]?\d{2}/;

/** Its job has ended without a success, so it still has to be processed. */
export const isLeftOver = ({ set }: Entry): boolean => set.state === "broken" || set.state === "cancelled";

/** Whether a set is just the files that happened to be there together. */
const isLoose = ({ paths, keys }: Watch): boolean =>
  paths.length === 1 && keys.length === 0 && paths[0]?.count === undefined;

/**
 * New content under an old name corrects that file's set, unless it is simply the next delivery: a later cycle's, under
 * a name that has no date. That one must not run beside yesterday's files.
 */
function corrects({ earlier, name, pathIndex }: Newcomer, { watch, cycleDay }: Circumstances): boolean {
  if (!earlier) return false;
  if (isLoose(watch)) return isLeftOver(earlier);
  const isDated = DATED.test(name) || watch.paths[pathIndex]?.isDated === true;
  return earlier.forgotten || earlier.set.cycleDay === cycleDay || isDated;
}

/** The jobs of the sets from which these files may take siblings. */
export function correctedJobs(newcomers: Newcomer[], circumstances: Circumstances): number[] {
  const corrections = circumstances.reprocess ? [] : newcomers.filter((file) => corrects(file, circumstances));
  return [...new Set(corrections.map(({ earlier }) => (earlier as Entry).set.jobId))];
}
