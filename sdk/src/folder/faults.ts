import { listFew } from "../list-few.ts";

/** Ends a poll that had to pass over some files, so that its service shows them. Each fault begins with its file's name. */
export function throwFaults(place: string, faults: string[]): void {
  if (faults.length > 0) throw new Error(`in ${place}: ${listFew(faults)}`);
}
