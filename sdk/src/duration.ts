const UNITS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 } as const;

/** A length of time, such as `250ms`, `30s`, `5m`, `2h` or `3d`. */
export type Duration = `${number}${keyof typeof UNITS}`;

/**
 * The milliseconds in a duration, or `undefined` if the text is not one.
 *
 * @example
 * parseDuration("1.5s"); // 1500
 */
export function parseDuration(text: string): number | undefined {
  const match = /^(\d{1,15}(?:\.\d{1,9})?)(ms|s|m|h|d)$/.exec(text);
  return match ? Math.round(Number(match[1]) * UNITS[match[2] as keyof typeof UNITS]) : undefined;
}
