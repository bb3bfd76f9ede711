import { CalendarDays, CalendarStatus, Country, LANGUAGES } from "@millrace/sdk/api";
import { z } from "zod";
import type { Clock } from "../../../kernel/clock.ts";
import { parseOrRefuse } from "../../../kernel/refusal.ts";
import { definitionRoutes } from "../../../routing/definitions.ts";
import { pageSchema, ShortPaging, slicePage } from "../../../routing/paging.ts";
import { ADMINS, integerParameter, json, nameIn, type Route, route, VIEWERS } from "../../../routing/route.ts";
import { dateText, dayOf, NO_CALENDARS, yearOf } from "../schedule/days.ts";
import { Calendar } from "./calendar.ts";
import type { Calendars } from "./calendars.ts";
import { countries } from "./public-holidays.ts";
import { CalendarSpec } from "./spec.ts";

const InYear = z.strictObject({
  year: integerParameter(z.int().min(1900).max(9999)).optional().describe("The default is this year"),
});

export function calendarRoutes(calendars: Calendars, usersOf: (name: string) => string[], clock: Clock): Route[] {
  const answers = { 200: { description: "The days, in order", schema: CalendarDays } };
  function daysOf(calendar: Calendar, year = yearOf(dayOf(clock.now()))): Response {
    const weekend = [...(calendar.weekend ?? NO_CALENDARS.weekend)];
    return json({ days: calendar.daysIn(year).map(dateText), year, weekend } satisfies CalendarDays);
  }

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
      query: InYear,
      answers,
      handle: async ({ c, query }) => daysOf(await calendars.get(nameIn(c)), query.year),
    }),
    route({
      method: "post",
      path: "/calendars/preview",
      id: "previewCalendar",
      roles: ADMINS,
      audited: false,
      summary: "List the days that a calendar would have in one year. Nothing is saved",
      query: InYear,
      body: CalendarSpec,
      answers,
      handle: async ({ body, query }) => daysOf(await Calendar.of(parseOrRefuse(CalendarSpec, body ?? {})), query.year),
    }),
    route({
      method: "get",
      path: "/countries",
      id: "listCountries",
      roles: ADMINS,
      summary: "List the countries and regions whose public holidays are known",
      query: ShortPaging.extend({ language: z.enum(LANGUAGES).default("en").describe("That of the countries' names") }),
      answers: { 200: { description: "A page of them, by code", schema: pageSchema(Country) } },
      handle: async ({ query }) => json(slicePage(await countries(query.language), query)),
    }),
  ];
}
