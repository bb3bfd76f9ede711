import { DAY } from "../../../kernel/days.ts";
import { quote, Refusal } from "../../../kernel/refusal.ts";
import { type Day, dayOf, dayOfDate, newYear, type Wall } from "../schedule/days.ts";
import { isDate } from "../schedule/fields.ts";
import { library } from "../schedule/library.ts";
import { recurrence } from "../schedule/rrule.ts";
import { rruleParts, untilOf } from "../schedule/rrule-parts.ts";
import type { Span, SpansIn } from "./span.ts";

type Component = InstanceType<typeof import("ical.js").default.Component>;

const MOST_RECURRING = 500;

interface AllDayEvent {
  first: Day;
  length: number;
  event: Component;
}

const refusal = (message: string): Refusal => Refusal.invalid({ field: "ics", message });

/** The all-day events of an iCalendar file. Those with a time of day are only counted. */
export function readIcs(text: string): { spansIn: SpansIn; timedEvents: number } {
  const events = eventsIn(text);
  const replaced = new Map<unknown, Day[]>();
  for (const event of events) {
    const [original] = daysIn(event, "recurrence-id");
    if (original === undefined) continue;
    if (event.getFirstProperty("recurrence-id")?.getParameter("range"))
      throw faultOf(event, "changes all later occurrences (RANGE=THISANDFUTURE). Make those an event of their own.");
    const uid = event.getFirstPropertyValue("uid");
    replaced
      .set(uid, replaced.get(uid) ?? [])
      .get(uid)
      ?.push(original);
  }

  const held = events.filter((event) => String(event.getFirstPropertyValue("status")).toUpperCase() !== "CANCELLED");
  const allDay = held.flatMap((event) => asAllDay(event) ?? []);
  if (allDay.length === 0) throw refusal("the file has no all-day event, and only those make a day off");
  if (allDay.filter(({ event }) => event.hasProperty("rrule")).length > MOST_RECURRING)
    throw refusal(`the file has more than ${MOST_RECURRING} recurring events`);
  const series = allDay.map((each) => {
    const moved = each.event.hasProperty("recurrence-id") ? [] : replaced.get(each.event.getFirstPropertyValue("uid"));
    return seriesOf(each, new Set([...daysIn(each.event, "exdate"), ...(moved ?? [])]));
  });
  return { spansIn: (year) => series.flatMap((spansIn) => spansIn(year)), timedEvents: held.length - allDay.length };
}

function eventsIn(text: string): Component[] {
  const ICAL = library("ical.js");
  const lines = text.trim().replace(/[ \t]*\r\n?(?![ \t])|\r\n?/g, "\n");
  if (!/^BEGIN:VCALENDAR/i.test(lines)) throw refusal("must be the text of an iCalendar file, from BEGIN:VCALENDAR on");
  try {
    const parsed = ICAL.parse(
      lines.replace(/^((?:BEGIN|END|DT\w+|\w+DATE|RRULE|DURATION)[:;].*)$/gim, (line) => line.trimEnd().toUpperCase()),
    );
    const calendars = typeof parsed[0] === "string" ? [parsed] : parsed;
    return calendars.flatMap((calendar: unknown[]) => new ICAL.Component(calendar).getAllSubcomponents("vevent"));
  } catch (error) {
    throw refusal(`the file cannot be read: ${(error as Error).message.slice(0, 200)}`);
  }
}

const faultOf = (event: Component, message: string): Refusal =>
  refusal(
    `the event ${quote(String(event.getFirstPropertyValue("summary") ?? event.getFirstPropertyValue("uid")))} ${message}`,
  );

/** The values as they are written, without their zones: a day off is that day everywhere. */
function wallsIn(event: Component, name: string): { wall: Wall; isUtc: boolean }[] {
  return event.getAllProperties(name).flatMap((property) =>
    (property.toJSON() as unknown[]).slice(3).map((value) => {
      const [, date = "", time = "00:00:00", utc] = /^(.{10})(?:T(\d\d:\d\d:\d\d)(Z)?)?/.exec(String(value)) ?? [];
      const wall = Date.parse(`${date}T${time}Z`);
      if (!(isDate(date) || date < "1900") || Number.isNaN(wall))
        throw faultOf(event, `has a ${name.toUpperCase()} that is not a date such as 20271224`);
      return { wall, isUtc: utc !== undefined };
    }),
  );
}

/** A local midnight that is given in UTC may lie on the day before. */
const daysIn = (event: Component, name: string): Day[] =>
  wallsIn(event, name).map(({ wall, isUtc }) => dayOf(isUtc ? wall + DAY / 2 : wall));

/** Some programs write an all-day event as midnight to midnight, or to 23:59. */
function asAllDay(event: Component): AllDayEvent | undefined {
  const [start] = wallsIn(event, "dtstart");
  if (!start) throw faultOf(event, "has no DTSTART");
  const isDateOnly = !/T\d/.test(event.getFirstProperty("dtstart")?.toJSON()[3]);
  const [end] = wallsIn(event, "dtend");
  const span = end ? end.wall - start.wall : durationOf(event);
  const isMarked = /true/i.test(String(event.getFirstPropertyValue("x-microsoft-cdo-alldayevent")));
  if (!isDateOnly && !isMarked && (start.wall % DAY !== 0 || span < DAY - 60_000)) return undefined;
  const length = isDateOnly || isMarked ? Math.round(span / DAY) : Math.floor((span + 60_000) / DAY);
  return { event, first: daysIn(event, "dtstart")[0] as Day, length: Math.max(1, length) };
}

function durationOf(event: Component): number {
  const text = event.getFirstProperty("duration")?.toJSON()[3];
  try {
    return text ? library("ical.js").Duration.fromString(text).toSeconds() * 1000 : 0;
  } catch {
    throw faultOf(event, "has a DURATION that is not such as P1D");
  }
}

function seriesOf({ event, first, length }: AllDayEvent, except: Set<Day>): SpansIn {
  const single = [first, ...daysIn(event, "rdate")];
  const rules = event.getAllProperties("rrule").map((property) => {
    try {
      const parts = rruleParts(property.toICALString().replace(/^RRULE[^:]*:/, ""));
      const { BYHOUR: _hours, BYMINUTE: _minutes, BYSECOND: _seconds, ...ofDays } = parts;
      if (/SECOND|MINUTE|HOUR/.test(parts.FREQ)) throw new Error("an all-day event recurs daily at most");
      const last = parts.UNTIL ? dayOfDate(untilOf(parts.UNTIL).slice(0, 10)) : Infinity;
      return { next: recurrence(ofDays, first * DAY), last };
    } catch (error) {
      throw faultOf(event, `has a wrong RRULE: ${(error as Error).message.replace(/^rule: /, "")}`);
    }
  });

  return (year) => {
    const starts = [...single];
    for (const { next, last } of rules) {
      const [from, until] = [newYear(year) - Math.min(length, 366), Math.min(last, newYear(year + 1) - 1)];
      for (
        let wall = from < until ? next(from * DAY) : undefined;
        wall !== undefined && wall <= until * DAY;
        wall = next(wall)
      )
        starts.push(dayOf(wall));
    }
    return starts.filter((day) => !except.has(day)).map((day): Span => [day, day + length - 1]);
  };
}
