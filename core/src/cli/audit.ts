import type { AuditEntry, Page } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Client, LARGEST_PAGE } from "./client/client.ts";
import { type ClientOptions, clientCommand } from "./client/options.ts";
import { printTable, toSecond } from "./output/table.ts";
import { note, printJson } from "./output/terminal.ts";

type Flags = ClientOptions &
  Partial<Record<"by" | "action" | "target" | "limit" | "cursor", string>> & { all?: boolean };

export function registerAudit(program: Command): void {
  clientCommand(program, "audit")
    .description("list who changed what, newest first; --json adds before and after")
    .option("--by <name>", "of a user or a token")
    .option("--action <action>", "such as saveQueue")
    .option("--target <path>", "such as /queues/standard")
    .option("--limit <count>", `entries on a page, up to ${LARGEST_PAGE} (default: 50)`)
    .option("--cursor <cursor>", "go on where an earlier page ended")
    .option("--all", "list every page")
    .action(async ({ url, token, json, all, ...query }: Flags) => {
      const client = new Client({ url, token });
      const page = await (all
        ? client.all<AuditEntry>("/audit", query)
        : client.get<Page<AuditEntry>>("/audit", query));
      if (json) return printJson(page);
      if (page.items.length === 0) return note("No entries found.");
      printTable(page.items, {
        when: ({ at }) => toSecond(at),
        who: ({ by }) => by.name,
        id: ({ by }) => by.id,
        action: ({ action }) => action,
        target: ({ target }) => target,
      });
      if (page.next !== null) note(`There are more: add --cursor ${page.next} for the next page, or --all.`);
    });
}
