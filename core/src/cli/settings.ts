import type { DefinitionView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Collection, restoring, VERSIONS } from "./client/collection.ts";
import { defaultCommand } from "./client/options.ts";
import { addPaging, type PagingOptions, printPage } from "./client/paging.ts";
import { printFields } from "./output/table.ts";

export function registerSettings(program: Command): void {
  const settings = new Collection(program, "settings", "show the settings and restore earlier ones; apply saves them", {
    thing: "settings",
  });

  defaultCommand(settings.command, "show", "show the settings, with the defaults filled in").action(async () => {
    const view = await settings.client.get<DefinitionView>("/settings");
    const { toYaml } = await import("./output/yaml.ts");
    settings.report(view, () => printFields({ Version: view.version, Spec: toYaml(view.spec) }));
  });

  addPaging(settings.command.command("versions"))
    .description("list the saved versions, newest first")
    .action((query: PagingOptions) => printPage(settings.options, "/settings/versions", query, "versions", VERSIONS));

  settings.command
    .command("restore <version>")
    .description("make an earlier version the current one")
    .action(async (version: string) => {
      const now = await settings.client.post<DefinitionView>(`/settings${restoring(version)}`);
      settings.report(now, `The settings are at version ${now.version}, with the spec of version ${version}.`);
    });
}
