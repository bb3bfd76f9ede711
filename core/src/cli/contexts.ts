import type { ContextView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Client, pathOf } from "./client/client.ts";
import { clientCommand, listCommand } from "./client/options.ts";
import { printFields, printTable, remark } from "./output/table.ts";
import { print, printJson } from "./output/terminal.ts";

const listed = (names: string[]): string | null => remark(names.join(", ")) || null;

export function registerContexts(program: Command): void {
  const contexts = clientCommand(program, "contexts").description("list, inspect and delete contexts");
  const client = (): Client => new Client(contexts.opts());

  listCommand(contexts)
    .description("list the contexts with what their jobs may use (the default)")
    .action(async () => {
      const page = await client().all<ContextView>("/contexts");
      if (contexts.opts().json) return printJson(page);
      printTable(page.items, {
        name: ({ name }) => name,
        plugins: ({ spec }) => listed(spec.plugins ?? ["(background)"]),
        secrets: ({ name, spec }) => listed(name === "system" ? ["*"] : spec.secrets),
        hosts: ({ name, spec }) => listed(name === "system" ? ["*", ...(spec.hosts ?? [])] : (spec.hosts ?? ["*"])),
        folders: ({ spec }) => listed([...spec.folders, ...spec.readOnlyFolders.map((path) => `${path} (read-only)`)]),
        unfinished: ({ status }) => status.unfinishedJobs,
      });
    });

  contexts
    .command("show <name>")
    .description("show a context, and what uses it")
    .action(async (name: string) => {
      const context = await client().get<ContextView>(pathOf("contexts", name));
      if (contexts.opts().json) return printJson(context);
      const { toYaml } = await import("./output/yaml.ts");
      printFields({
        Name: context.name,
        Version: context.version,
        Queues: context.status.queues.join(", ") || null,
        "Unfinished jobs": context.status.unfinishedJobs,
        Spec: toYaml(context.spec),
      });
    });

  contexts
    .command("delete <name>")
    .description("delete a context that no queue and no unfinished job uses")
    .action(async (name: string) => {
      await client().delete(pathOf("contexts", name));
      if (contexts.opts().json) printJson({ name, deleted: true });
      else print(`Deleted context ${name}.`);
    });
}
