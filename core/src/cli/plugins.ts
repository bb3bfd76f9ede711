import type { PluginSettingsView, PluginView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Client, pathOf } from "./client/client.ts";
import { clientCommand, listCommand } from "./client/options.ts";
import { readInput } from "./jobs/input.ts";
import { printTable } from "./output/table.ts";
import { hanging, print, printJson } from "./output/terminal.ts";

export function registerPlugins(program: Command): void {
  const plugins = clientCommand(program, "plugins").description("list, configure and switch the plugins of a node");
  const client = (): Client => new Client(plugins.opts());

  listCommand(plugins)
    .description("list the plugins, what they offer, and why any did not load (the default)")
    .action(async () => {
      const page = await client().all<PluginView>("/plugins");
      if (plugins.opts().json) return printJson(page);
      printPlugins(page.items);
    });

  plugins
    .command("reload")
    .description("make the node load its plugins again, without a restart; it fails if one does not load")
    .action(async () => {
      const page = await client().post<{ items: PluginView[] }>("/plugins/reload");
      if (plugins.opts().json) printJson(page);
      else printPlugins(page.items);
      if (page.items.some(({ error }) => error)) process.exitCode = 1;
    });

  plugins
    .command("config")
    .description("show a plugin's configuration, or replace it")
    .argument("<name>", "the plugin")
    .argument("[config]", "JSON; null removes it")
    .option("--input-file <file>", "read the JSON from a file, or with - from stdin")
    .action(async (name: string, json: string | undefined, { inputFile }: { inputFile?: string }) => {
      const config = await readInput(json, inputFile);
      const path = pathOf("plugins", name);
      const settings = await (config === undefined
        ? client().get<PluginSettingsView>(path)
        : client().put<PluginSettingsView>(path, { config }));
      if (plugins.opts().json) printJson(settings);
      else if (settings.config) print((await import("./output/yaml.ts")).toYaml(settings.config));
      else print(`Plugin ${name} has no configuration.`);
    });

  for (const [verb, background, description] of [
    ["exclude", false, "take a plugin out of background processing; its jobs in the system context wait"],
    ["include", true, "put a plugin back into background processing"],
  ] as const) {
    plugins
      .command(`${verb} <name>`)
      .description(description)
      .action(async (name: string) => {
        const switched = await client().put(pathOf("plugins", name), { background });
        if (plugins.opts().json) printJson(switched);
        else print(`Plugin ${name} is ${background ? "included in" : "excluded from"} background processing.`);
      });
  }
}

export const placedError = ({ file, line, message }: NonNullable<PluginView["error"]>): string =>
  hanging(`${file}${line === null ? "" : `:${line}`}: ${message}`);

function printPlugins(plugins: PluginView[]): void {
  printTable(plugins, {
    name: (plugin) => plugin.name,
    state: ({ state, background, error }) =>
      [state, state === "loaded" && error && "earlier version", !background && "excluded"].filter(Boolean).join(", "),
    version: (plugin) => plugin.version,
    extensions: (plugin) => plugin.extensions.join(", ") || null,
    activities: (plugin) => plugin.activities.join(", ") || null,
  });
  for (const { error } of plugins) if (error) print(`\n${placedError(error)}`);
}
