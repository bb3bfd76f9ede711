import type { Next, Occurrence } from "../schedule/occurrence.ts";

/** The occurrences after `after`, up to `until`. */
export interface Source {
  next: Next;
  after: number;
  until: number;
}

/** Occurrences in a row, known only by their ends. A null count is too many to count. */
export interface Many {
  first: Occurrence;
  lastDueAt: number;
  count: number | null;
}

export const MOST_RUN_LATE = 1000;
/** A rule of every second that nobody served for a year must not keep the node busy counting. */
const MOST_COUNTED = 10_000;

/** The newest `kept` occurrences of the sources, and those before them. */
export function gather(sources: Source[], kept: number): { newest: Occurrence[]; older?: Many } {
  const all = walk(sources, -Infinity, MOST_COUNTED + 1);
  const isCounted = all.length <= MOST_COUNTED;
  const last = isCounted ? all : lastOf(sources, kept + 1);
  const cut = Math.max(0, last.length - kept);
  const [first, lastOlder] = [all[0], last[cut - 1]];
  const older = first && lastOlder && { first, lastDueAt: lastOlder.dueAt, count: isCounted ? cut : null };
  return { newest: last.slice(cut), older };
}

function walk(sources: Source[], from: number, most: number): Occurrence[] {
  const found: Occurrence[] = [];
  for (const { next, after, until } of sources) {
    if (Math.max(after, from) >= until) continue;
    for (let due = next(Math.max(after, from)); due && due.dueAt <= until; due = next(due.dueAt)) {
      if (found.push(due) >= most) return found;
    }
  }
  return found;
}

/** At least the last `count`, of sources that have more than can be counted. It halves the span until they fit. */
function lastOf(sources: Source[], count: number): Occurrence[] {
  let [tooEarly, tooLate] = [(sources[0] as Source).after, (sources.at(-1) as Source).until];
  for (;;) {
    const from = Math.floor((tooEarly + tooLate) / 2);
    const found = walk(sources, from, 2 * count + 1);
    if (found.length > 2 * count) tooEarly = from;
    else if (found.length < count) tooLate = from;
    else return found;
  }
}
