const LONGEST_NOTICE = 3_600_000;

/** A warning comes when a quarter of the time is left, and no earlier than an hour before the end. */
export const warningAt = (from: number, until: number): number =>
  until - Math.max(0, Math.min(Math.round((until - from) / 4), LONGEST_NOTICE));
