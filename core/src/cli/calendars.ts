import type { CalendarDays, CalendarView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Collection } from "./client/collection.ts";
import { remark } from "./output/table.ts";
import { note } from "./output/terminal.ts";
import { readText, sourceOf } from "./read-text.ts";

export function registerCalendars(program: Command): void {
  const calendars = new Collection<CalendarView>(
    program,
    "calendars",
    "list, inspect, import and delete calendars, and list their days",
    { thing: "calendar" },
  );

  calendars.addList("list the calendars, and the rules that use them", {
    name: ({ name }) => name,
    country: ({ spec }) => spec.country,
    dates: ({ spec }) => spec.dates.length,
    ics: ({ spec }) => (spec.ics ? "yes" : null),
    weekend: ({ spec }) => spec.weekend?.join(","),
    rules: ({ status }) => remark(status.rules.join(", ")),
  });

  calendars.addShow("show a calendar, and the rules that use it", ({ name, version, spec, status }, toYaml) => ({
    Name: name,
    Version: version,
    Rules: status.rules.join(", ") || null,
    Spec: toYaml(spec),
  }));

  calendars
    .verb("days", "list a calendar's days in one year, weekends aside")
    .option("--year <year>", "such as 2027 (default: this year)")
    .action(async (name: string, { year }: { year?: string }) => {
      const answer = await calendars.client.get<CalendarDays>(`${calendars.pathOf(name)}/days`, { year });
      calendars.report(answer, answer.days.join("\n") || (() => note(`No days found in ${answer.year}.`)));
    });

  calendars
    .verb("import", "save an iCalendar file as a calendar's `ics`; its other fields stay")
    .argument("<file>", "- is stdin")
    .action(async (name: string, file: string) => {
      const ics = await readText(file);
      if (ics.trim() === "") throw new Error(`${sourceOf(file)} is empty. It must be an iCalendar file.`);
      const { client } = calendars;
      const before = (await client.all<CalendarView>("/calendars")).items.find((each) => each.name === name);
      const saved = await client.put<CalendarView>(calendars.pathOf(name), { ...before?.spec, ics });
      const { ignoredEvents } = saved.status;
      if (ignoredEvents > 0) note(`Events that have a time of day make no day off. The file has ${ignoredEvents}.`);
      calendars.report(saved, `Saved calendar ${name}. "millrace calendars days ${name}" lists its days.`);
    });

  calendars.addVersions();
  calendars.addDelete("delete a calendar that no rule uses");
}
