import type { OccurrenceView, RuleRun, RuleView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Collection } from "./client/collection.ts";
import { addWait, inputFileOption, yesOption } from "./client/options.ts";
import { confirm } from "./confirm.ts";
import { awaitResult } from "./jobs/follow.ts";
import { readInput } from "./jobs/input.ts";
import { remark, toSecond } from "./output/table.ts";
import { registerFiles } from "./rules/files.ts";
import { registerPreview } from "./rules/preview.ts";
import { registerSchedule } from "./rules/schedule.ts";

const stateOf = ({ spec, status }: RuleView): string =>
  !spec.enabled ? "disabled" : status.error ? "error" : "enabled";

const lastRunOf = ({ status: { lastRun } }: RuleView): string | null =>
  lastRun && `${toSecond(lastRun.dueAt)} ${lastRun.state ?? ""}`.trim();

export function registerRules(program: Command): void {
  const rules = new Collection<RuleView>(
    program,
    "rules",
    "list, inspect, preview, run, enable, disable and delete rules",
    { thing: "rule" },
  );

  rules
    .addList("list the rules with their last and next runs", {
      name: ({ name }) => name,
      group: ({ spec }) => spec.group,
      state: stateOf,
      next: ({ status }) => toSecond(status.nextRunAt),
      last: lastRunOf,
      schedule: ({ status }) => remark(status.text),
    })
    .option("--group <name>", "only those of this group");

  rules.addShow("show a rule's settings and status", (rule, toYaml) => {
    const { text, timeZone, nextRunAt, lastSuccess, error, warnings } = rule.status;
    return {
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
    };
  });

  registerPreview(rules.command);
  registerSchedule(rules);
  registerFiles(rules);

  addWait(
    rules.verb("run", "start a rule's task now, and print the ids of its jobs"),
    "follow each, and print its result",
  )
    .addOption(yesOption("do not ask, if the rule wants confirmation"))
    .option("--input <json>", "fields in place of those of the task's input (admins only)")
    .addOption(inputFileOption())
    .action(async (name: string, options: { yes?: boolean; input?: string; inputFile?: string; wait: boolean }) => {
      const input = await readInput(options.input, options.inputFile);
      const { spec } = await rules.client.get<RuleView>(rules.pathOf(name));
      if (spec.confirm && !options.yes) await confirm(`Run the rule ${name} now?`);
      const confirmed = spec.confirm || options.yes;
      const run = await rules.client.post<RuleRun>(`${rules.pathOf(name)}/run`, { confirmed, input });
      if (!options.wait) return rules.report(run, run.jobIds.join("\n"));
      for (const id of run.jobIds) await awaitResult(rules.client, id, rules.options);
    });

  rules.addActions({ enable: "let a rule start by itself", disable: "let a rule run only by hand" }, ({ spec }) =>
    spec.enabled ? "enabled" : "disabled",
  );
  rules.addWhy("say why a rule is not running now, and when it will");

  const history = "list the moments at which a rule was due, newest first";
  rules.addListOf<OccurrenceView>("history", history, "occurrences", "occurrences", {
    due: ({ dueAt }) => toSecond(dueAt),
    outcome: ({ outcome }) => outcome,
    reason: ({ reason }) => reason,
    times: ({ count }) => count ?? "many",
    jobs: ({ jobIds }) => remark(jobIds.join(",")),
    result: ({ jobState, message }) => jobState ?? remark(message),
  });

  rules.addVersions();
  rules.addDelete("delete a rule; the jobs that it has started go on");
}
