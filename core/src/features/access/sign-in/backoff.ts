/** How wrong passwords are answered, for one way of counting them. Times are in milliseconds. */
export interface Backoff {
  /** The wait begins with this failure, at a second, and doubles with each further one. */
  after: number;
  longest: number;
  /** One failure is forgiven for each such time without another. */
  forgiveEvery: number;
}

export interface Tally {
  failures: number;
  lastAt: number;
}

const MINUTE = 60_000;

export const BACKOFFS = {
  /** One name from one address, or from one browser that has signed in with it. */
  guesser: { after: 5, longest: 15 * MINUTE, forgiveEvery: 30 * MINUTE },
  /** These two are short, because others than the guesser wait with it. */
  name: { after: 15, longest: 30_000, forgiveEvery: 5 * MINUTE },
  address: { after: 20, longest: MINUTE, forgiveEvery: 2 * MINUTE },
} satisfies Record<string, Backoff>;

export function waitLeft({ after, longest }: Backoff, { failures, lastAt }: Tally, now: number): number {
  if (failures < after) return 0;
  return Math.max(0, lastAt + Math.min(1000 * 2 ** (failures - after), longest) - now);
}

export function withFailure({ after, longest, forgiveEvery }: Backoff, tally: Tally | undefined, now: number): Tally {
  const forgiven = tally ? Math.floor(Math.max(0, now - tally.lastAt) / forgiveEvery) : 0;
  // Counting on past the longest wait would only put off the forgiving.
  const most = after + Math.ceil(Math.log2(longest / 1000));
  return { failures: Math.min(Math.max(0, (tally?.failures ?? 0) - forgiven) + 1, most), lastAt: now };
}

/** What is counted as one address. A subscriber to IPv6 has a whole /64. */
export function networkOf(address: string): string {
  if (!address.includes(":")) return address;
  const [head = [], tail = []] = new URL(`http://[${address.split("%")[0]}]`).hostname
    .slice(1, -1)
    .split("::")
    .map((half) => half.split(":").filter(Boolean));
  return `${[...head, ...Array(8 - head.length - tail.length).fill("0"), ...tail].slice(0, 4).join(":")}::/64`;
}
