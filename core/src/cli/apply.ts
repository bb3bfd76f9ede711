import type { Applied } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Client } from "./client/client.ts";
import { type ClientOptions, clientCommand } from "./client/options.ts";
import { printTable } from "./output/table.ts";
import { hanging, note, printJson } from "./output/terminal.ts";

const LABELS = { error: "error: ", warn: "warning: ", info: "" };

export function registerApply(program: Command): void {
  clientCommand(program, "apply")
    .description("save the definitions in YAML files to a running node")
    .argument("[paths...]", "files and folders", ["definitions"])
    .option("--force", "overwrite edits that were made since a file was last applied")
    .action(apply);
}

async function apply(paths: string[], options: ClientOptions & { force?: boolean }): Promise<void> {
  const client = new Client(options);
  const { readDefinitionFiles } = await import("../kernel/definitions/files.ts");
  const { documents, problems } = await readDefinitionFiles(paths);
  for (const problem of problems) note(hanging(`error: ${problem}`));
  if (documents.length + problems.length === 0) note(`There are no definitions in ${paths.join(", ")}.`);

  const { items } = await client.post<{ items: Applied[] }>("/definitions/apply", { documents, force: options.force });
  const refused = items.filter(({ result }) => result === "conflict" || result === "invalid");
  if (problems.length + refused.length > 0) process.exitCode = 1;

  if (options.json) printJson({ items, problems });
  else if (items.length > 0) {
    printTable(items, { kind: (item) => item.kind, name: (item) => item.name, result: (item) => item.result });
  }
  const { remarksOn } = await import("../kernel/definitions/remarks.ts");
  for (const { level, text } of remarksOn(documents, items).flat()) note(hanging(LABELS[level] + text));
}
