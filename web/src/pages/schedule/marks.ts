import type { ScheduleItem } from "@millrace/sdk/api";
import { type Span, startOf } from "./span.ts";

/** Occurrences of one rule that are too close to be drawn apart. */
export interface Mark {
  from: number;
  to: number;
  /** The one that most needs to be seen. */
  worst: ScheduleItem;
  count: number;
}

const STEPS = { day: 10 * 60_000, week: 3_600_000 };

export const isSkip = ({ outcome }: ScheduleItem): boolean => outcome === "skipped" || outcome === "missed";

function weightOf(item: ScheduleItem): number {
  if (item.jobState === "broken") return 4;
  if (item.jobState && item.jobState !== "succeeded") return 3;
  return isSkip(item) ? 2 : Number(item.outcome === "started");
}

function stepsOf({ view, dates, from, to }: Span): number[] {
  if (view === "month") return [...dates.map(startOf), to];
  return Array.from({ length: Math.ceil((to - from) / STEPS[view]) + 1 }, (_, index) => from + index * STEPS[view]);
}

/** At most one for each step of the span. A row of skips marks every step that it touches, and counts in its first. */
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
        count: 0,
      };
      if (weightOf(item) > weightOf(mark.worst)) mark.worst = item;
      if (step === first) mark.count += item.count ?? 1;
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
