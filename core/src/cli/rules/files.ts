import type { FilesPreview, ProcessedFile, RuleView } from "@millrace/sdk/api";
import { counted } from "../../kernel/counted.ts";
import { pathOf } from "../client/client.ts";
import type { Collection } from "../client/collection.ts";
import { printTable, toSecond } from "../output/table.ts";
import { note, print, printJson } from "../output/terminal.ts";

export function registerFiles(rules: Collection<RuleView>): void {
  const taken = "list the files that a rule has taken, newest first";
  rules.addListOf<ProcessedFile>("files", taken, "files", "processed files", {
    id: ({ id }) => id,
    taken: ({ takenAt }) => toSecond(takenAt),
    job: ({ jobId }) => jobId,
    state: ({ state, sentAgain }) => (sentAgain ? `${state}, sent again` : state),
    size: ({ size }) => size,
    path: ({ path }) => path,
  });

  rules
    .verb("match", "show the files that a rule would take now, and what it waits for")
    .option("--date <yyyy-mm-dd>", "the cycle's date (default: today)")
    .action(async (rule: string, { date }: { date?: string }) => {
      const { spec, status } = await rules.client.get<RuleView>(rules.pathOf(rule));
      if (!spec.files) throw new Error(`the rule "${rule}" has no files section.`);
      const request = { files: spec.files, rule, timeZone: status.timeZone, cycleDate: date };
      const preview = await rules.client.post<FilesPreview>("/files/preview", request);
      if (rules.options.json) return printJson(preview);
      if (preview.files.length > 0)
        printTable(preview.files, { state: ({ state }) => state, size: ({ size }) => size, path: ({ path }) => path });
      print(preview.message);
      if (preview.truncated) note("Only the first 1,000 are shown.");
    });

  rules
    .verb("forget", "delete entries of processed files, which lets those files run again")
    .argument("<id...>", `as "rules files" lists them`)
    .action(async (name: string, ids: string[]) => {
      for (const id of ids) await rules.client.delete(`${rules.pathOf(name)}${pathOf("files", id)}`);
      rules.report({ ids, deleted: true }, `Deleted ${counted(ids.length, "entry", "entries")}.`);
    });
}
