import type { AuditEntry, AuditVerdict } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Client } from "./client/client.ts";
import { clientCommand, listCommand } from "./client/options.ts";
import { addPaging, type PagingOptions, printPage } from "./client/paging.ts";
import { printFields, toSecond } from "./output/table.ts";
import { oneLine, print, printJson } from "./output/terminal.ts";

export function registerAudit(program: Command): void {
  const audit = clientCommand(program, "audit")
    .description("list who changed what, and verify that record")
    .addHelpText("after", '\nFor filters and paging, see "millrace audit list --help".');

  addPaging(listCommand(audit))
    .description("list the entries, newest first (the default); --json adds before and after")
    .option("--by <name>", "of a user or a token")
    .option("--action <action>", "such as saveQueue")
    .option("--target <path>", "such as /queues/standard")
    .action((options: PagingOptions) =>
      printPage<AuditEntry>(audit.opts(), "/audit", options, "entries", {
        when: ({ at }) => toSecond(at),
        who: ({ by }) => by.name,
        id: ({ by }) => by.id,
        action: ({ action }) => action,
        target: ({ target }) => target,
      }),
    );

  audit
    .command("verify")
    .description("check the sealed audit for tampering, in the database and in the node's files")
    .option("--trust <keys>", "public keys that the database signed with before, with commas between")
    .action(async ({ trust }: { trust?: string }) => {
      const verdict = await new Client(audit.opts()).get<AuditVerdict>("/audit/verify", { trust }, { patient: true });
      const { ok, findings, node, files, seals, entries, unsealed, head, key } = verdict;
      if (audit.opts().json) printJson(verdict);
      else if (!ok) print(findings.map(({ place, message }) => oneLine(`${place}: ${message}`)).join("\n"));
      else {
        print(seals === 0 ? "Nothing is sealed yet." : "The sealed audit is intact.");
        printFields({
          Entries: entries,
          "Not yet sealed": unsealed,
          Seals: seals,
          Files: `${files} on ${node}`,
          Head: head,
          Key: key,
        });
      }
      if (!ok) throw new Error("the audit is not as it was sealed.");
    });
}
