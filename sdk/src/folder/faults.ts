const NAMED = 5;

/** Ends a poll that had to pass over some files, so that its service shows them. Each fault begins with its file's name. */
export function throwFaults(place: string, faults: string[]): void {
  if (faults.length === 0) return;
  const more = faults.length > NAMED ? `; and ${faults.length - NAMED} more` : "";
  throw new Error(`in ${place}: ${faults.slice(0, NAMED).join("; ")}${more}`);
}
