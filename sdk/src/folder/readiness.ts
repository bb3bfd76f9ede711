/** When a file has arrived whole. */
export interface Patience {
  semaphore?: string;
  /** For how many milliseconds it must be unchanged, unless a semaphore says that it is whole. The default is 2,000. */
  settle?: number;
  allowEmpty?: boolean;
}

export interface Arrival {
  size: number;
  /** For how many milliseconds it is known not to have changed; below zero within the tick of its last change. */
  stillFor: number;
  /** A `stale` one is older than the file's last change, so it may speak of an earlier file. */
  semaphore?: "fresh" | "stale";
}

/** Since when each file has been seen with its present stamp. It is JSON, for one look to hand to the next. */
export type Sightings = [name: string, stamp: string, since: number][];

const USUAL_SETTLE = 2000;

/** What a file still lacks, in words that follow its name. `readyIn` is there if time alone will mend it. */
export function awaited(
  { size, stillFor, semaphore }: Arrival,
  { semaphore: ending, settle = USUAL_SETTLE, allowEmpty }: Patience,
): { reason: string; readyIn?: number } | undefined {
  if (ending && !semaphore) return { reason: "has no semaphore" };
  if (semaphore === "fresh") return undefined;
  if (size === 0 && !allowEmpty && !semaphore) return { reason: "is empty" };
  if (settle > 0 && stillFor < settle) return { reason: "may still be being written", readyIn: settle - stillFor };
  return undefined;
}
