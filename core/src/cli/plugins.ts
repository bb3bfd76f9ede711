import type { PluginView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Client } from "./client/client.ts";
import { type ClientOptions, clientCommand } from "./client/options.ts";
import { printTable } from "./output/table.ts";
import { hanging, print, printJson } from "./output/terminal.ts";

export function registerPlugins(program: Command): void {
  clientCommand(program, "plugins")
    .description("list the plugins, what they offer, and why any did not load")
    .action(async (options: ClientOptions) => {
      const page = await new Client(options).all<PluginView>("/plugins");
      if (options.json) return printJson(page);
      printTable(page.items, {
        name: (plugin) => plugin.name,
        state: (plugin) => plugin.state,
        version: (plugin) => plugin.version,
        extensions: (plugin) => plugin.extensions.join(", ") || null,
        activities: (plugin) => plugin.activities.join(", ") || null,
      });
      for (const { error } of page.items) {
        if (error)
          print(`\n${hanging(`${error.file}${error.line === null ? "" : `:${error.line}`}: ${error.message}`)}`);
      }
    });
}
