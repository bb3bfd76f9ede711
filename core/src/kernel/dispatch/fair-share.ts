/** One queue's standing while threads are dealt out. */
export interface Share {
  /** Threads that it has, or has been dealt. */
  threads: number;
  /** How many more it has work for. */
  needs: number;
  min: number;
  max: number;
  servedAt: number;
}

/** A queue is owed a thread while it has work and fewer than its minimum, or none. */
export const owedTo = ({ threads, needs, min, max }: Share): number =>
  Math.max(0, Math.min(needs, Math.min(Math.max(1, min), max) - threads));

/** Only a queue with work and no thread at all may take the node past its limit. */
export const isStarved = (share: Share): boolean => share.threads === 0 && owedTo(share) > 0;

export const wantedBy = ({ threads, needs, max }: Share): number => Math.max(0, Math.min(needs, max - threads));

/**
 * Who gets the next thread: a queue that is owed one, else the one with the fewest, else the one that has waited longest.
 * Once the node is `full`, only a queue that is starved.
 */
export function fairest<Candidate extends Share>(shares: Candidate[], full: boolean): Candidate | undefined {
  let best: Candidate | undefined;
  for (const share of shares) {
    if (full ? !isStarved(share) : wantedBy(share) === 0) continue;
    const behind =
      best &&
      (Math.sign(owedTo(best)) - Math.sign(owedTo(share)) ||
        share.threads - best.threads ||
        share.servedAt - best.servedAt);
    if (behind === undefined || behind < 0) best = share;
  }
  return best;
}
