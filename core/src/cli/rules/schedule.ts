import type { RuleView, SchedulePage } from "@millrace/sdk/api";
import { LARGEST_PAGE } from "../client/client.ts";
import type { Collection } from "../client/collection.ts";
import { printTable, toSecond } from "../output/table.ts";
import { note } from "../output/terminal.ts";

export function registerSchedule(rules: Collection<RuleView>): void {
  rules.command
    .command("schedule")
    .description("list the past and planned occurrences of all rules in a span of time, oldest first")
    .option("--from <instant>", "such as 2027-01-31T08:00Z (default: now)")
    .option("--to <instant>", "the span's end (default: a day after its start)")
    .option("--rule <name>", "only those of this rule")
    .option("--group <name>", "only those of this group's rules")
    .action(async (query: Record<string, string>) => {
      // The API pages by rules, so only all its pages together can be put in the order of time.
      const all: SchedulePage = { items: [], truncated: [], next: null };
      let cursor: string | undefined;
      do {
        const page: SchedulePage = await rules.client.get("/schedule", { ...query, limit: LARGEST_PAGE, cursor });
        all.items = all.items.concat(page.items);
        all.truncated.push(...page.truncated);
        cursor = page.next ?? undefined;
      } while (cursor !== undefined);
      all.items.sort((a, b) => Date.parse(a.dueAt) - Date.parse(b.dueAt));

      rules.report(all, () => {
        if (all.items.length === 0) return note("No occurrences found.");
        printTable(all.items, {
          due: ({ dueAt }) => toSecond(dueAt),
          rule: ({ rule }) => rule,
          outcome: ({ outcome }) => outcome,
          reason: ({ reason }) => reason,
          job: ({ jobId }) => jobId,
          result: ({ jobState }) => jobState,
        });
        if (all.truncated.length > 0) note(`There are more of ${all.truncated.join(", ")}: ask for a shorter span.`);
      });
    });
}
