import type { CalendarDays, CalendarView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Client, pathOf } from "./client/client.ts";
import { clientCommand, listCommand } from "./client/options.ts";
import { printTable, remark } from "./output/table.ts";
import { note, print, printJson } from "./output/terminal.ts";
import { readText, sourceOf } from "./read-text.ts";

export function registerCalendars(program: Command): void {
  const calendars = clientCommand(program, "calendars").description(
    "list, import and delete calendars, and list their days",
  );
  const client = (): Client => new Client(calendars.opts());

  listCommand(calendars)
    .description("list the calendars, and the rules that use them (the default)")
    .action(async () => {
      const page = await client().all<CalendarView>("/calendars");
      if (calendars.opts().json) return printJson(page);
      if (page.items.length === 0) return note("No calendars found.");
      printTable(page.items, {
        name: ({ name }) => name,
        country: ({ spec }) => spec.country,
        dates: ({ spec }) => spec.dates.length,
        ics: ({ spec }) => (spec.ics ? "yes" : null),
        weekend: ({ spec }) => spec.weekend?.join(","),
        rules: ({ status }) => remark(status.rules.join(", ")) || null,
      });
    });

  calendars
    .command("days <name>")
    .description("list a calendar's days in one year, weekends aside")
    .option("--year <year>", "(default: this year)")
    .action(async (name: string, { year }: { year?: string }) => {
      const answer = await client().get<CalendarDays>(`${pathOf("calendars", name)}/days`, { year });
      if (calendars.opts().json) printJson(answer);
      else if (answer.days.length === 0) note(`It has no days in ${answer.year}.`);
      else print(answer.days.join("\n"));
    });

  calendars
    .command("import <name> <file>")
    .description("save an iCalendar file (- is stdin) as a calendar's `ics`; its other fields stay")
    .action(async (name: string, file: string) => {
      const ics = await readText(file);
      if (ics.trim() === "") throw new Error(`${sourceOf(file)} is empty. It must be an iCalendar file.`);
      const before = (await client().all<CalendarView>("/calendars")).items.find((each) => each.name === name);
      const saved = await client().put<CalendarView>(pathOf("calendars", name), { ...before?.spec, ics });
      const { ignoredEvents } = saved.status;
      if (ignoredEvents > 0) note(`Events that have a time of day make no day off. The file has ${ignoredEvents}.`);
      if (calendars.opts().json) printJson(saved);
      else print(`Saved calendar ${saved.name}. "millrace calendars days ${saved.name}" lists its days.`);
    });

  calendars
    .command("delete <name>")
    .description("delete a calendar that no rule uses")
    .action(async (name: string) => {
      await client().delete(pathOf("calendars", name));
      if (calendars.opts().json) printJson({ name, deleted: true });
      else print(`Deleted calendar ${name}.`);
    });
}
