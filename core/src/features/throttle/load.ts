import type { ThrottleSettings } from "@millrace/sdk/api";

/** The CPU time that had been used at an instant, both in milliseconds. */
export interface Sample {
  at: number;
  cpu: number;
}

/** In % of the cores. It is `whole` once the samples reach as far back as was asked. */
export interface Load {
  percent: number;
  whole: boolean;
}

/** Drops the samples that no average of that length needs any more. */
export function trimmed(samples: Sample[], seconds: number): Sample[] {
  const from = (samples.at(-1)?.at ?? 0) - seconds * 1000;
  const first = samples.findLastIndex(({ at }) => at <= from);
  return first > 0 ? samples.slice(first) : samples;
}

export function averageLoad(samples: Sample[], seconds: number, cores: number): Load {
  const [first, last] = [trimmed(samples, seconds)[0], samples.at(-1)];
  if (!first || !last || first === last) return { percent: 0, whole: false };
  const elapsed = last.at - first.at;
  return { percent: Math.min(100, (100 * (last.cpu - first.cpu)) / elapsed / cores), whole: elapsed >= seconds * 1000 };
}

export type Pressure = { high: false } | { high: true; calmSince?: number };

export function nextPressure(
  before: Pressure,
  load: Load,
  now: number,
  { limit, duration, durationMultiplier }: ThrottleSettings,
): Pressure {
  const above = load.percent > limit;
  if (!before.high) return { high: above && load.whole };
  if (above) return { high: true };
  const calmSince = before.calmSince ?? now;
  return now - calmSince >= duration * durationMultiplier * 1000 ? { high: false } : { high: true, calmSince };
}
