import type { AuditEntry, AuditVerdict } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Collection } from "./client/collection.ts";
import { printFields, toSecond } from "./output/table.ts";
import { oneLine, print, printJson } from "./output/terminal.ts";

export function registerAudit(program: Command): void {
  const audit = new Collection<AuditEntry>(program, "audit", "list who changed what, and verify that record", {
    thing: "entry",
    things: "entries",
    key: "id",
  });

  audit
    .addList("list the entries, newest first; --json adds before and after", {
      when: ({ at }) => toSecond(at),
      who: ({ by }) => by.name,
      id: ({ by }) => by.id,
      action: ({ action }) => action,
      target: ({ target }) => target,
    })
    .option("--by <name>", "only those of this user or token")
    .option("--action <action>", "only those of this action, such as saveQueue")
    .option("--target <path>", "only those done to this, such as /queues/standard");

  audit.command
    .command("verify")
    .description("check the sealed audit for tampering, in the database and in the node's files")
    .option("--trust <keys>", "public keys that the database signed with before, with commas between")
    .action(async ({ trust }: { trust?: string }) => {
      const verdict = await audit.client.get<AuditVerdict>("/audit/verify", { trust }, { patient: true });
      const { ok, findings, node, files, seals, entries, unsealed, head, key } = verdict;
      if (audit.options.json) printJson(verdict);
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
