import { awaited, chooser, type Sightings } from "@millrace/sdk/folder";
import type { FileEntryWithStats } from "ssh2";
import { stampOf } from "./files.ts";
import type { Receiving } from "./options.ts";

/** They are kept in the cursor. Files beyond these have their turn once these have gone. */
export const MOST_SIGHTINGS = 1000;

export interface Judged {
  /** Of the files that are ready or settling, by name. */
  sightings: Sightings;
  ready: Sightings;
  /** In how many milliseconds those that are settling are ready. */
  readyIn?: number;
  faults: string[];
}

/** How the files of a listing stand. The server's clock is not ours, so only what we have seen says that one is still. */
export function judge(entries: FileEntryWithStats[], options: Receiving, before: Sightings, now: number): Judged {
  const choose = chooser(options);
  const byName = new Map(entries.map(({ filename, attrs }) => [filename, attrs]));
  const seen = new Map(before.map(([name, stamp, since]) => [`${stamp}/${name}`, since]));
  const judged: Judged = { sightings: [], ready: [], faults: [] };

  for (const [name, attrs] of [...byName].sort(([a], [b]) => (a < b ? -1 : 1))) {
    // A server chooses the names, and one with a slash would lead out of the folder.
    if (attrs.isDirectory() || name.includes("/") || !choose(name)) continue;
    if (!attrs.isFile() || name.includes("\uFFFD")) {
      judged.faults.push(
        `${JSON.stringify(name)} ${attrs.isFile() ? "has a name that is not UTF-8" : "is not a regular file"}`,
      );
      continue;
    }
    const stamp = stampOf(attrs);
    const since = Math.min(now, seen.get(`${stamp}/${name}`) ?? now);
    const flag = options.semaphore ? byName.get(name + options.semaphore) : undefined;
    const semaphore = flag && (flag.mtime < attrs.mtime ? "stale" : "fresh");
    const lacking = awaited({ size: attrs.size, stillFor: now - since, semaphore }, options);
    if ((lacking && !lacking.readyIn) || judged.sightings.length === MOST_SIGHTINGS) continue;
    judged.sightings.push([name, stamp, since]);
    if (lacking?.readyIn) judged.readyIn = Math.max(judged.readyIn ?? 0, lacking.readyIn);
    else judged.ready.push([name, stamp, since]);
  }
  return judged;
}
