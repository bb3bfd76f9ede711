import type { RRuleTemporal } from "rrule-temporal";
import { DAY, dayOf, LAST_DAY, type Wall } from "./days.ts";
import { library } from "./library.ts";
import { type Frequency, numbersIn, type RuleParts, ruleRefusal } from "./rrule-parts.ts";
import { type NextWall, onDays, remembering } from "./wall-clock.ts";

/** How many periods a search for the next occurrence goes through. */
const PERIODS: Record<Frequency, number> = {
  SECONDLY: 10_000,
  MINUTELY: 10_000,
  HOURLY: 10_000,
  DAILY: 20_000,
  WEEKLY: 3000,
  MONTHLY: 1200,
  YEARLY: 400,
};
const MOST_TIMES_WITH_SET_POSITION = 48;

/** The readings of the clock that a rule names, from `start` on. UNTIL, which may be an instant, is the caller's. */
export function recurrence({ COUNT, UNTIL: _, ...parts }: RuleParts, start: Wall): NextWall {
  const first = Math.ceil(start / 1000) * 1000;
  const { BYHOUR, BYMINUTE, BYSECOND, ...dayParts } = parts;
  const clock = new Date(first);
  const times = {
    hours: numbersIn(BYHOUR ?? String(clock.getUTCHours())),
    minutes: numbersIn(BYMINUTE ?? String(clock.getUTCMinutes())),
    seconds: numbersIn(BYSECOND ?? String(clock.getUTCSeconds())),
  };
  const isByDays = !["SECONDLY", "MINUTELY", "HOURLY"].includes(parts.FREQ);
  const timesADay = times.hours.length * times.minutes.length * times.seconds.length;
  if (parts.BYSETPOS && timesADay > MOST_TIMES_WITH_SET_POSITION)
    throw ruleRefusal(`with BYSETPOS it may name at most ${MOST_TIMES_WITH_SET_POSITION} times of day`);

  // The library tries every time of a period in turn, which for a year of seconds takes seconds. So it gets only days.
  const apart = isByDays && !parts.BYSETPOS;
  const search = searchOf(apart ? ruleOf(dayParts, dayOf(first) * DAY) : ruleOf(parts, first));
  const dayFrom = (from: number): number | undefined => {
    const midnight = search(from * DAY - 1);
    return midnight === undefined ? undefined : dayOf(midnight);
  };
  const unbounded = apart ? onDays(dayFrom, times) : search;
  const next: NextWall = (after) => unbounded(Math.max(after, first - 1));
  return COUNT ? counted(next, Number(COUNT), first) : next;
}

/** In UTC, whose clock never changes: the library drops a time that does not exist, where we run it later. */
function ruleOf(parts: RuleParts, start: Wall): RRuleTemporal {
  const { RRuleTemporal } = library("rrule-temporal");
  const dtstart = new Date(start).toISOString().replace(/[-:]|\.000/g, "");
  const rule = Object.entries(parts).map((part) => part.join("="));
  try {
    return new RRuleTemporal({
      rruleString: `DTSTART:${dtstart}\nRRULE:${rule.join(";")}`,
      strict: true,
      cache: false,
      maxIterations: PERIODS[parts.FREQ],
      maxCandidateEvaluations: 200_000,
    });
  } catch (error) {
    throw ruleRefusal((error as Error).message);
  }
}

function searchOf(rule: RRuleTemporal): NextWall {
  return remembering((after) => {
    try {
      return after < (LAST_DAY + 1) * DAY ? rule.next(new Date(after))?.epochMilliseconds : undefined;
    } catch (error) {
      // This is how it gives up on a rule that matches nothing.
      if (/^Maximum (iterations|candidate)/.test((error as Error).message)) return undefined;
      throw error;
    }
  });
}

/** Counts only as far as it is asked, and each reading once. */
function counted(next: NextWall, count: number, first: Wall): NextWall {
  let [left, reached] = [count, first - 1];
  return (after) => {
    const found = left === 0 && after >= reached ? undefined : next(after);
    if (found === undefined) return undefined;
    for (; left > 0 && reached < found; left--) reached = next(reached) ?? Infinity;
    return found <= reached ? found : undefined;
  };
}
