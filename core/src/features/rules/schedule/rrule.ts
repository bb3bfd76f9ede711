import type { RRuleTemporal } from "rrule-temporal";
import { DAY } from "../../../kernel/days.ts";
import { dayOf, HORIZON, type Wall } from "./days.ts";
import { library } from "./library.ts";
import { type Frequency, numbersIn, type RruleParts, rruleRefusal } from "./rrule-parts.ts";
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
export function recurrence({ COUNT, UNTIL: _, ...parts }: RruleParts, start: Wall): NextWall {
  const first = Math.ceil(start / 1000) * 1000;
  const { BYHOUR, BYMINUTE, BYSECOND, ...dayParts } = parts;
  const count = Number(COUNT ?? 0);
  const clock = new Date(first);
  const times = {
    hours: numbersIn(BYHOUR ?? String(clock.getUTCHours())),
    minutes: numbersIn(BYMINUTE ?? String(clock.getUTCMinutes())),
    seconds: numbersIn(BYSECOND ?? String(clock.getUTCSeconds())),
  };
  const isByDays = !["SECONDLY", "MINUTELY", "HOURLY"].includes(parts.FREQ);
  const timesADay = times.hours.length * times.minutes.length * times.seconds.length;
  if (parts.BYSETPOS && timesADay > MOST_TIMES_WITH_SET_POSITION)
    throw rruleRefusal(`with BYSETPOS it may name at most ${MOST_TIMES_WITH_SET_POSITION} times of day`);

  // The library tries every time of a period in turn, which for a year of seconds takes seconds. So it gets only days.
  const apart = isByDays && !parts.BYSETPOS;
  // One more than the count, since the first day's times may all lie before the start.
  const rule = apart ? ruleOf(dayParts, dayOf(first) * DAY, count && count + 1) : ruleOf(parts, first, count);
  const search = COUNT ? among(allOf(rule, count, first)) : searchOf(rule);
  const dayFrom = (from: number): number | undefined => {
    const midnight = search(from * DAY - 1);
    return midnight === undefined ? undefined : dayOf(midnight);
  };
  const unbounded = apart ? onDays(dayFrom, times) : search;
  const next: NextWall = (after) => unbounded(Math.max(after, first - 1));
  if (!COUNT) return next;

  const counted: Wall[] = [];
  for (let wall = next(first - 1); wall !== undefined && counted.push(wall) < count; ) wall = next(wall);
  return among(counted);
}

/** In UTC, whose clock never changes: the library drops a time that does not exist, where we run it later. */
function ruleOf(parts: RruleParts, start: Wall, count: number): RRuleTemporal {
  const { RRuleTemporal } = library("rrule-temporal");
  const dtstart = new Date(start).toISOString().replace(/[-:]|\.000/g, "");
  const rule = Object.entries(count ? { ...parts, COUNT: count } : parts).map((part) => part.join("="));
  try {
    return new RRuleTemporal({
      rruleString: `DTSTART:${dtstart}\nRRULE:${rule.join(";")}`,
      strict: true,
      cache: false,
      maxIterations: PERIODS[parts.FREQ] + (/SECOND|MINUTE|HOUR/.test(parts.FREQ) ? count : 0),
      maxCandidateEvaluations: 200_000,
    });
  } catch (error) {
    throw rruleRefusal((error as Error).message);
  }
}

/** The library throws when a search has gone on for too long, or has left the dates that it knows. */
function orGiveUp<Found>(search: () => Found): Found | undefined {
  try {
    return search();
  } catch (error) {
    if (error instanceof RangeError || /^Maximum (iterations|candidate)/.test((error as Error).message))
      return undefined;
    throw error;
  }
}

const searchOf = (rule: RRuleTemporal): NextWall =>
  remembering((after) => orGiveUp(() => rule.next(new Date(after))?.epochMilliseconds));

/** In one pass, which the library bounds. Asking for each in turn would have no bound on the whole. */
function allOf(rule: RRuleTemporal, count: number, start: Wall): Wall[] {
  const whole = orGiveUp(() => rule.all().map(({ epochMilliseconds }) => epochMilliseconds));
  if (whole) return whole;
  // A much slower way, but it keeps what was found before the library gave up.
  const found: Wall[] = [];
  orGiveUp(() => rule.all(({ epochMilliseconds }) => found.push(epochMilliseconds) > 0));
  if (found.length < count && (found.at(-1) ?? Infinity) - start < HORIZON * DAY)
    throw rruleRefusal(`only the first ${found.length} of its COUNT could be found. Give an UNTIL instead.`);
  return found;
}

function among(walls: Wall[]): NextWall {
  return (after) => {
    let [low, high] = [0, walls.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((walls[middle] as Wall) > after) high = middle;
      else low = middle + 1;
    }
    return walls[low];
  };
}
