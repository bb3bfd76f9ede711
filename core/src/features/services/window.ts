import { z } from "zod";
import { WEEKDAYS, type Weekday } from "../../kernel/days.ts";

const MINUTE = 60_000;
const MINUTES_A_DAY = 1440;
const MINUTES_A_WEEK = 7 * MINUTES_A_DAY;
/** Every zone changes its clocks at such a mark of UTC. */
const HALF_HOUR = 30 * MINUTE;

const minutesOf = (time: string): number => Number(time.slice(0, -3)) * 60 + Number(time.slice(-2));

/** In minutes from the day's start. Hours that end before they begin go on past midnight. */
function spanOf({ from = "00:00", to = "00:00" }: { from?: string; to?: string }): [number, number] {
  const [start, end] = [minutesOf(from), minutesOf(to)];
  if (end === 0 || end >= MINUTES_A_DAY - 1) return [start, MINUTES_A_DAY];
  return [start, end < start ? end + MINUTES_A_DAY : end];
}

const EXPECTED = 'must be a time of day such as "08:00"';
const Hours = z
  .strictObject({
    from: z
      .string(EXPECTED)
      .regex(/^([01]?\d|2[0-3]):[0-5]\d$/, { error: EXPECTED, abort: true })
      .optional()
      .describe("Absent: the day's start"),
    to: z
      .string(EXPECTED)
      .regex(/^(([01]?\d|2[0-3]):[0-5]\d|24:00)$/, { error: EXPECTED, abort: true })
      .optional()
      .describe("Absent: the day's end"),
  })
  .refine((hours) => spanOf(hours)[0] !== spanOf(hours)[1], {
    path: ["to"],
    error: "must differ from `from`. Leave both out for the whole day.",
  })
  .optional();

export const WindowSpec = z
  .strictObject({
    all: Hours.describe("For the days that are not named"),
    ...(Object.fromEntries(WEEKDAYS.map((day) => [day, Hours.describe("The hours that begin on that day")])) as Record<
      Weekday,
      typeof Hours
    >),
  })
  .refine((days) => Object.keys(days).length > 0, "must name a day, or `all`. Leave it out for no limit.");
export type WindowSpec = z.infer<typeof WindowSpec>;

/** The hours of the week, by the clock on the wall, in which a service may run. */
export class Window {
  readonly #open = new Uint8Array(MINUTES_A_WEEK);
  readonly #clock: Intl.DateTimeFormat;
  #last = { from: Infinity, opens: -Infinity };

  constructor(spec: WindowSpec, timeZone: string) {
    const fields = { weekday: "short", hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
    this.#clock = new Intl.DateTimeFormat("en-US", { timeZone, ...fields });
    for (const [index, day] of WEEKDAYS.entries()) {
      const hours = spec[day] ?? spec.all;
      const [start, end] = hours ? spanOf(hours) : [0, 0];
      for (let minute = start; minute < end; minute++)
        this.#open[(index * MINUTES_A_DAY + minute) % MINUTES_A_WEEK] = 1;
    }
  }

  isOpen(instant: number): boolean {
    return this.#open[this.#minuteOfWeek(instant)] === 1;
  }

  /** The first instant, from this one on, at which it is open. */
  opensAt(from: number): number {
    if (from >= this.#last.from && from <= this.#last.opens) return this.#last.opens;
    for (let at = from - (from % MINUTE); ; ) {
      let minute = this.#minuteOfWeek(at);
      do {
        if (this.#open[minute++ % MINUTES_A_WEEK]) {
          this.#last = { from, opens: Math.max(at, from) };
          return this.#last.opens;
        }
        at += MINUTE;
      } while (at % HALF_HOUR !== 0);
    }
  }

  #minuteOfWeek(instant: number): number {
    const parts = Object.fromEntries(this.#clock.formatToParts(instant).map(({ type, value }) => [type, value]));
    const day = WEEKDAYS.indexOf(parts.weekday?.toLowerCase() as Weekday);
    return day * MINUTES_A_DAY + Number(parts.hour) * 60 + Number(parts.minute);
  }
}
