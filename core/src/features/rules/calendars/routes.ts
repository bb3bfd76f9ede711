import { CalendarDays, CalendarStatus } from "@millrace/sdk/api";
import { z } from "zod";
import type { Clock } from "../../../kernel/clock.ts";
import { definitionRoutes } from "../../../routing/definitions.ts";
import { integerParameter, json, type Route, route, VIEWERS } from "../../../routing/route.ts";
import { dateText, dayOf, NO_CALENDARS, yearOf } from "../schedule/days.ts";
import type { Calendars } from "./calendars.ts";

export function calendarRoutes(calendars: Calendars, usersOf: (name: string) => string[], clock: Clock): Route[] {
  return [
    ...definitionRoutes({
      definitions: calendars.definitions,
      path: "/calendars",
      readers: VIEWERS,
      status: CalendarStatus,
      statusesOf: (names) =>
        Promise.all(
          names.map(async (name): Promise<CalendarStatus> => {
            const hasFile = calendars.definitions.find(name)?.spec.ics;
            return { rules: usersOf(name), ignoredEvents: hasFile ? (await calendars.get(name)).timedEvents : 0 };
          }),
        ),
    }),
    route({
      method: "get",
      path: "/calendars/{name}/days",
      id: "listCalendarDays",
      roles: VIEWERS,
      summary: "List a calendar's days in one year, weekends aside",
      query: z.strictObject({
        year: integerParameter(z.int().min(1900).max(9999)).optional().describe("The default is this year"),
      }),
      answers: { 200: { description: "The days, in order", schema: CalendarDays } },
      async handle({ c, query: { year = yearOf(dayOf(clock.now())) } }) {
        const calendar = await calendars.get(c.req.param("name") as string);
        const weekend = [...(calendar.weekend ?? NO_CALENDARS.weekend)];
        return json({ days: calendar.daysIn(year).map(dateText), year, weekend } satisfies CalendarDays);
      },
    }),
  ];
}
