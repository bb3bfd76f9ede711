import type { Day } from "../schedule/days.ts";

/** Days in a row, with both ends. */
export type Span = [first: Day, last: Day];

/** At least the spans that touch a year. */
export type SpansIn = (year: number) => Span[];
