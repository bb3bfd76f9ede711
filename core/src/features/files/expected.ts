import { DAY } from "../../kernel/days.ts";
import { type Asking, type Rule, sinceMidnight } from "../rules/index.ts";
import { type FilesSpec, filesOf } from "./spec.ts";

/** If the occurrence that should look once more never comes, the cycle is judged this much later all the same. */
const WITHOUT_LAST_LOOK = 300_000;
const PATIENCE = { least: 250, most: 60_000 };

/** When a cycle's files count as missing. Null: never. A run by hand has no say in it. */
export function expectedAt(
  { spec }: Rule,
  { due, timetable }: Pick<Asking, "due" | "timetable">,
): number | null | undefined {
  const { missingIsError, expectBy } = filesOf(spec) as FilesSpec;
  if (!missingIsError) return null;
  if (due.reason === "manual") return undefined;
  let at = due.cycleEnd;
  if (expectBy !== undefined) {
    const { from, to } = spec.schedule as { from?: string; to?: string };
    const passesMidnight = from !== undefined && to !== undefined && sinceMidnight(to) < sinceMidnight(from);
    const nextDay = passesMidnight && sinceMidnight(expectBy) < sinceMidnight(from);
    at = timetable.zone.instantOf((due.cycleDay + Number(nextDay)) * DAY + sinceMidnight(expectBy));
  }
  // A look at that very moment may still find them.
  return timetable.next(Math.max(due.dueAt, at - 1))?.dueAt === at ? at + WITHOUT_LAST_LOOK : at;
}

/**
 * For how long a look waits for a file that is settling: until the next occurrence would find it anyway. The least keeps
 * files that were written together in one set.
 */
export function patienceOf({ due, timetable }: Pick<Asking, "due" | "timetable">, now: number): number {
  const next = due.reason === "manual" ? undefined : timetable.next(now);
  return Math.min(Math.max((next?.dueAt ?? Infinity) - now, PATIENCE.least), PATIENCE.most);
}
