import { lstatSync, type Stats } from "node:fs";

/**
 * Differs after any change to a file. A program can set the time of modification back, but not that of the inode's
 * last change.
 */
export const stampOf = ({ size, mtimeMs, ctimeMs, ino }: Stats): string => `${size}:${mtimeMs}:${ctimeMs}:${ino}`;

export function stampAt(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats && stampOf(stats);
}

/** Whether two stamps differ by no more than a rename changes. */
export function sameButForRename(one: string, other: string): boolean {
  const rest = (stamp: string): string => stamp.split(":").toSpliced(2, 1).join();
  return rest(one) === rest(other);
}

/** Deno, and some file systems, give `ctime` in whole seconds. Linux moves it on in ticks of up to 10 ms. */
const resolution = ({ ctimeMs }: Stats): number => (ctimeMs % 1000 === 0 ? 1010 : 10);

/** From this time on, a further change is sure to alter the stamp. */
export const stillFrom = (stats: Stats): number => stats.ctimeMs + resolution(stats);

/** When it last changed, as finely as can be told. */
export const changedAt = (stats: Stats): number =>
  stats.mtimeMs < stillFrom(stats) ? Math.max(stats.ctimeMs, stats.mtimeMs) : stats.ctimeMs;
