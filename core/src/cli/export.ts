import type { DefinitionDocument, Page } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Client } from "./client/client.ts";
import { type ClientOptions, clientCommand } from "./client/options.ts";
import { print, printJson } from "./output/terminal.ts";

export function registerExport(program: Command): void {
  clientCommand(program, "export")
    .description("print every definition as YAML that apply reads")
    .action(async (options: ClientOptions) => {
      const page = await new Client(options).get<Page<DefinitionDocument>>("/definitions");
      if (options.json) return printJson(page);
      const { toYaml } = await import("./output/yaml.ts");
      print(page.items.map(({ kind, name, spec }) => toYaml({ kind, name, spec })).join("\n---\n"));
    });
}
