import type { RuleView, SchedulePreview } from "@millrace/sdk/api";
import { type Command, Option } from "commander";
import { Client, pathOf } from "../client/client.ts";
import type { ClientOptions } from "../client/options.ts";
import { printTable, toSecond } from "../output/table.ts";
import { note, oneLine, print, printJson } from "../output/terminal.ts";

type Options = Partial<Record<"file" | "cron" | "rrule" | "timeZone" | "after" | "count", string>>;

export function registerPreview(rules: Command): void {
  rules
    .command("preview [name]")
    .description("list the next times of a saved rule, of a rule in a file, or of an expression")
    .option("--file <file>", "a definition file, which need not have been applied")
    .addOption(new Option("--cron <expression>", 'such as "0 8 * * 1-5"').conflicts(["file", "rrule"]))
    .addOption(new Option("--rrule <rule>", 'such as "FREQ=MONTHLY;BYDAY=2TU"').conflicts("file"))
    .option("--time-zone <name>", "in place of the rule's")
    .option("--after <time>", "such as 2027-01-01T00:00 (default: now)")
    .option("--count <number>", "up to 10000 (default: 10)")
    .action(async (name: string | undefined, options: Options) => {
      const client = new Client(rules.opts<ClientOptions>());
      const { schedule, timeZone, validFrom, validTo, calendars } = await specOf(client, name, options);
      const { after, count } = options;
      const preview = await client.post<SchedulePreview>("/schedules/preview", {
        ...{ schedule, timeZone: options.timeZone ?? timeZone, validFrom, validTo, calendars, after },
        count: count && /^\d+$/.test(count) ? Number(count) : count,
      });
      if (rules.opts().json) return printJson(preview);
      print(oneLine(`${preview.text} (${preview.timeZone})`));
      if (preview.times.length === 0) return note("It has no time to come.");
      const inZone = { timeZone: preview.timeZone };
      const weekday = new Intl.DateTimeFormat("en", { ...inZone, weekday: "short" });
      // Swedish is the locale that writes dates as ISO 8601 does.
      const clock = new Intl.DateTimeFormat("sv", { ...inZone, dateStyle: "short", timeStyle: "medium" });
      printTable(preview.times, {
        local: (time) => `${weekday.format(Date.parse(time))} ${clock.format(Date.parse(time))}`,
        utc: toSecond,
      });
    });
}

async function specOf(
  client: Client,
  name: string | undefined,
  { file, cron, rrule }: Options,
): Promise<Record<string, unknown>> {
  if (cron !== undefined) return { schedule: { type: "cron", expression: cron } };
  if (rrule !== undefined) return { schedule: { type: "rrule", rule: rrule } };
  if (file !== undefined) return specInFile(file, name);
  if (name === undefined) throw new Error("name a rule, or give --file, --cron or --rrule.");
  const { spec, status } = await client.get<RuleView>(pathOf("rules", name));
  return { ...spec, validFrom: spec.validFrom ?? status.validFrom ?? undefined };
}

async function specInFile(file: string, name: string | undefined): Promise<Record<string, unknown>> {
  const { readDefinitionFiles } = await import("../../kernel/definitions/files.ts");
  const { documents, problems } = await readDefinitionFiles([file]);
  if (problems[0]) throw new Error(problems[0]);
  const all = documents.filter(({ kind }) => kind === "rule");
  const [found, another] = all.filter((rule) => (name ?? rule.name) === rule.name);
  if (found && !another) return Object(found.spec);
  throw new Error(
    all.length === 0
      ? `${file} has no rule.`
      : `name one of the rules in ${file}: ${all.map((rule) => rule.name).join(", ")}.`,
  );
}
