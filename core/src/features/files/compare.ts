import { type FoundFile, sameButForRename } from "@millrace/sdk/folder";
import { ANY_NODE } from "./keys.ts";
import type { Entry, Found, Restamp } from "./store/entries.ts";

/** A file whose stamp the rule does not know. One that is ready has been read for its hash. */
export interface Seen extends FoundFile {
  pathIndex: number;
  hash?: string;
}

/** One that is not known by its content either. */
export interface Newcomer extends Seen {
  /** The last that was taken under its path. */
  earlier?: Entry;
}

export interface Comparison {
  newcomers: Newcomer[];
  /** Those that turn out to have been processed, each with its entry as it now stands. */
  repeats: { file: Seen; entry: Entry }[];
  restamps: Restamp[];
}

export const foundOf = ({ groups, semaphore, target }: Found): Found => ({ groups, semaphore, target });

/** Tells the files that are new by path and content from those that have only been touched, or sent again. */
export function compare(seen: Seen[], entries: Entry[], node: string, reprocess: boolean): Comparison {
  const byPath = new Map<string, Entry[]>();
  for (const entry of entries.toSorted((a, b) => b.id - a.id)) {
    if (!byPath.has(entry.path)) byPath.set(entry.path, []);
    byPath.get(entry.path)?.push(entry);
  }
  const comparison: Comparison = { newcomers: [], repeats: [], restamps: [] };
  for (const file of seen) {
    const history = byPath.get(file.path) ?? [];
    const same = reprocess ? undefined : history.find(({ hash, forgotten }) => hash === file.hash && !forgotten);
    if (!same) comparison.newcomers.push({ ...file, earlier: history[0] });
    // Another node has its own such file, and the two would take the entry from each other at every look.
    else if (same.goneAt === null && ![node, same.node].includes(ANY_NODE) && same.node !== node)
      comparison.repeats.push({ file, entry: same });
    else {
      const again = sameButForRename(same.stamp, file.stamp)
        ? same.again
        : same.goneAt === null
          ? (same.again ?? "rewritten")
          : "resent";
      const restamp = { id: same.id, stamp: file.stamp, again, node };
      comparison.restamps.push({ ...restamp, found: foundOf(file) });
      comparison.repeats.push({ file, entry: { ...same, ...restamp, goneAt: null } });
    }
  }
  return comparison;
}
