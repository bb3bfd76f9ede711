import type { ScheduleItem } from "@millrace/sdk/api";
import { type Span, startOf } from "./span.ts";

/** Occurrences of one rule that are too close to be drawn apart. */
export interface Mark {
  from: number;
  to: number;
  /** The one that most needs to be seen. */
  worst: ScheduleItem;
  /** Those that started or are planned. */
  runs: number;
}

const STEPS = { day: 10 * 60_000, week: 3_600_000 };
/** Skips that a rule has on its best days. */
const ROUTINE = ["waiting-for-files", "cycle-done"];

export const isSkip = ({ outcome }: ScheduleItem): boolean => outcome === "skipped" || outcome === "missed";

function weightOf(item: ScheduleItem): number {
  if (item.jobState === "broken") return 5;
  if (item.jobState && item.jobState !== "succeeded") return 4;
  if (isSkip(item)) return ROUTINE.includes(item.reason ?? "") ? 1 : 3;
  return item.outcome === "started" ? 2 : 0;
}

function stepsOf({ view, dates, from, to }: Span): number[] {
  if (view === "month") return [...dates.map(startOf), to];
  return Array.from({ length: Math.ceil((to - from) / STEPS[view]) + 1 }, (_, index) => from + index * STEPS[view]);
}

/** At most one for each step of the span. A row of skips marks every step that it touches. */
export function marksOf(items: ScheduleItem[], span: Span): Mark[] {
  const steps = stepsOf(span);
  const stepAt = (at: string): number => {
    const instant = Math.min(Math.max(Date.parse(at), span.from), span.to - 1);
    return steps.findLastIndex((start) => start <= instant);
  };
  const marks = new Map<number, Mark>();
  for (const item of items) {
    const [first, last] = [stepAt(item.dueAt), stepAt(item.lastDueAt)];
    for (let step = first; step <= last; step++) {
      const mark = marks.get(step) ?? {
        from: steps[step] as number,
        to: steps[step + 1] as number,
        worst: item,
        runs: 0,
      };
      if (weightOf(item) > weightOf(mark.worst)) mark.worst = item;
      if (!isSkip(item)) mark.runs++;
      marks.set(step, mark);
    }
  }
  return [...marks.values()];
}

/** Where a rule has more occurrences than were listed. The node keeps the newest of the past, and the first to come. */
export function unlistedOf(items: ScheduleItem[], perRule: number, span: Span): [from: number, to: number][] {
  const times = (planned: boolean): number[] =>
    items.filter(({ outcome }) => (outcome === "planned") === planned).map(({ dueAt }) => Date.parse(dueAt));
  const [past, planned] = [times(false), times(true)];
  const stretches: [number, number][] = [];
  if (past.length >= perRule) stretches.push([span.from, Math.min(...past)]);
  if (planned.length >= perRule) stretches.push([Math.max(...planned), span.to]);
  return stretches;
}
