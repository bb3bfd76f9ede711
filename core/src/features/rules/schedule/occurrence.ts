import type { Day } from "./days.ts";

/** A moment at which a schedule is due, and the cycle that it belongs to. */
export interface Occurrence {
  dueAt: number;
  /** The local day on which its window opened. */
  cycleDay: Day;
  /** The cycle's last instant: the window's `to`, or else the end of the local day. */
  cycleEnd: number;
}

/** The first occurrence strictly after an instant. */
export type Next = (after: number) => Occurrence | undefined;
