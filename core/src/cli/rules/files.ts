import type { FilesPreview, ProcessedFile, RuleView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Client, pathOf } from "../client/client.ts";
import { addPaging, type PagingOptions, printPage } from "../client/paging.ts";
import { printTable, toSecond } from "../output/table.ts";
import { note, print, printJson } from "../output/terminal.ts";

export function registerFiles(rules: Command): void {
  const client = (): Client => new Client(rules.opts());

  addPaging(rules.command("files <name>"))
    .description("list the files that a rule has taken, newest first")
    .action((name: string, paging: PagingOptions) =>
      printPage<ProcessedFile>(rules.opts(), `${pathOf("rules", name)}/files`, paging, "processed files", {
        id: ({ id }) => id,
        taken: ({ takenAt }) => toSecond(takenAt),
        job: ({ jobId }) => jobId,
        state: ({ state, sentAgain }) => (sentAgain ? `${state}, sent again` : state),
        size: ({ size }) => size,
        path: ({ path }) => path,
      }),
    );

  rules
    .command("match <name>")
    .description("show the files that a rule would take now, and what it waits for")
    .option("--date <yyyy-mm-dd>", "the cycle's date (default: today)")
    .action(async (rule: string, { date }: { date?: string }) => {
      const { spec, status } = await client().get<RuleView>(pathOf("rules", rule));
      if (!spec.files) throw new Error(`the rule "${rule}" has no files section.`);
      const request = { files: spec.files, rule, timeZone: status.timeZone, cycleDate: date };
      const preview = await client().post<FilesPreview>("/files/preview", request);
      if (rules.opts().json) return printJson(preview);
      if (preview.files.length > 0)
        printTable(preview.files, { state: ({ state }) => state, size: ({ size }) => size, path: ({ path }) => path });
      print(preview.message);
      if (preview.truncated) note("Only the first 1,000 are shown.");
    });

  rules
    .command("forget <name> <id...>")
    .description("delete entries of processed files, which lets those files run again")
    .action(async (name: string, ids: string[]) => {
      for (const id of ids) await client().delete(`${pathOf("rules", name)}${pathOf("files", id)}`);
      if (rules.opts().json) printJson({ ids, deleted: true });
      else print(`Deleted ${ids.length} ${ids.length === 1 ? "entry" : "entries"}.`);
    });
}
