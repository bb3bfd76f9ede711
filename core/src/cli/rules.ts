import type { OccurrenceView, RuleRun, RuleView, RuleWhy } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Client, pathOf } from "./client/client.ts";
import { clientCommand, listCommand } from "./client/options.ts";
import { addPaging, type PagingOptions, printPage } from "./client/paging.ts";
import { confirm } from "./confirm.ts";
import { readInput } from "./jobs/input.ts";
import { printFields, printTable, remark, toSecond } from "./output/table.ts";
import { hanging, note, print, printJson } from "./output/terminal.ts";
import { registerFiles } from "./rules/files.ts";
import { registerPreview } from "./rules/preview.ts";

const stateOf = ({ spec, status }: RuleView): string =>
  !spec.enabled ? "disabled" : status.error ? "error" : "enabled";

const lastRunOf = ({ status: { lastRun } }: RuleView): string | null =>
  lastRun && `${toSecond(lastRun.dueAt)} ${lastRun.state ?? ""}`.trim();

export function registerRules(program: Command): void {
  const rules = clientCommand(program, "rules").description("list, preview, explain, run, enable and disable rules");
  const client = (): Client => new Client(rules.opts());
  const isJson = (): boolean => rules.opts().json;

  listCommand(rules)
    .description("list the rules with their last and next runs (the default)")
    .option("--group <name>", "only those of one group")
    .action(async ({ group }: { group?: string }) => {
      const all = await client().all<RuleView>("/rules");
      const items = all.items.filter(({ spec }) => group === undefined || spec.group === group);
      if (isJson()) return printJson({ ...all, items });
      if (items.length === 0) return note("No rules found.");
      printTable(items, {
        name: ({ name }) => name,
        group: ({ spec }) => spec.group,
        state: stateOf,
        next: ({ status }) => toSecond(status.nextRunAt),
        last: lastRunOf,
        schedule: ({ status }) => remark(status.text),
      });
    });

  rules
    .command("show <name>")
    .description("show a rule's settings and status")
    .action(async (name: string) => {
      const rule = await client().get<RuleView>(pathOf("rules", name));
      if (isJson()) return printJson(rule);
      const { toYaml } = await import("./output/yaml.ts");
      const { text, timeZone, nextRunAt, lastSuccess, error, warnings } = rule.status;
      printFields({
        Name: rule.name,
        Version: rule.version,
        State: stateOf(rule),
        Error: error,
        Warnings: warnings.join("\n") || null,
        Schedule: `${text} (${timeZone})`,
        "Next run": toSecond(nextRunAt),
        "Last run": lastRunOf(rule),
        "Last success": toSecond(lastSuccess?.dueAt ?? null),
        Spec: toYaml(rule.spec),
      });
    });

  registerPreview(rules);
  registerFiles(rules);

  rules
    .command("run <name>")
    .description("start a rule's task now, and print the ids of its jobs")
    .option("-y, --yes", "do not ask, if the rule wants confirmation")
    .option("--input <json>", "fields in place of those of the task's input (admins only)")
    .action(async (name: string, options: { yes?: boolean; input?: string }) => {
      const input = await readInput(options.input, undefined);
      const { spec } = await client().get<RuleView>(pathOf("rules", name));
      if (spec.confirm && !options.yes) await confirm(`Run the rule ${name} now?`);
      const confirmed = spec.confirm || options.yes;
      const run = await client().post<RuleRun>(`${pathOf("rules", name)}/run`, { confirmed, input });
      if (isJson()) printJson(run);
      else print(run.jobIds.join("\n"));
    });

  for (const [verb, description] of [
    ["enable", "let a rule start by itself"],
    ["disable", "let a rule run only by hand"],
  ] as const) {
    rules
      .command(`${verb} <name>`)
      .description(description)
      .action(async (name: string) => {
        const rule = await client().post<RuleView>(`${pathOf("rules", name)}/${verb}`);
        if (isJson()) printJson(rule);
        else print(`Rule ${rule.name} is ${verb}d.`);
      });
  }

  rules
    .command("why <name>")
    .description("say why a rule is not running now, and when it will")
    .action(async (name: string) => {
      const why = await client().get<RuleWhy>(`${pathOf("rules", name)}/why`);
      if (isJson()) printJson(why);
      else print(hanging(`${why.reason}: ${why.message}`));
    });

  addPaging(rules.command("history <name>"))
    .description("list the moments at which a rule was due, newest first")
    .action((name: string, paging: PagingOptions) =>
      printPage<OccurrenceView>(rules.opts(), `${pathOf("rules", name)}/occurrences`, paging, "occurrences", {
        due: ({ dueAt }) => toSecond(dueAt),
        outcome: ({ outcome }) => outcome,
        reason: ({ reason }) => reason,
        times: ({ count }) => count ?? "many",
        jobs: ({ jobIds }) => remark(jobIds.join(",")) || null,
        result: ({ jobState, message }) => jobState ?? (message && remark(message)),
      }),
    );

  rules
    .command("delete <name>")
    .description("delete a rule; the jobs that it has started go on")
    .action(async (name: string) => {
      await client().delete(pathOf("rules", name));
      if (isJson()) printJson({ name, deleted: true });
      else print(`Deleted rule ${name}.`);
    });
}
