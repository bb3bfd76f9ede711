import type { PluginSettingsView, PluginView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Collection } from "./client/collection.ts";
import { inputFileOption } from "./client/options.ts";
import { readInput } from "./jobs/input.ts";
import { placedError } from "./output/placed-error.ts";
import { printTable } from "./output/table.ts";
import { print } from "./output/terminal.ts";

export function registerPlugins(program: Command): void {
  const plugins = new Collection<PluginView>(
    program,
    "plugins",
    "list, inspect, configure and switch the plugins of a node",
    { thing: "plugin" },
  );

  plugins.addList("list the plugins, what they offer, and why any did not load", printPlugins);

  plugins.addShow<PluginSettingsView>(
    "show a plugin's switch, its configuration, and the schema of that",
    ({ name, background, config, schema }, toYaml) => ({
      Name: name,
      Background: background ? "included" : "excluded",
      Config: config && toYaml(config),
      Schema: schema && toYaml(schema),
    }),
  );

  plugins.command
    .command("reload")
    .description("make the node load its plugins again, without a restart; it fails if one does not load")
    .action(async () => {
      const page = await plugins.client.post<{ items: PluginView[] }>("/plugins/reload");
      plugins.report(page, () => printPlugins(page.items));
      const failed = page.items.filter(({ error }) => error).map(({ name }) => name);
      if (failed.length > 0) throw new Error(`these plugins report an error: ${failed.join(", ")}.`);
    });

  plugins
    .verb("config", "show a plugin's configuration, or replace it")
    .argument("[config]", "JSON; null removes it")
    .addOption(inputFileOption())
    .action(async (name: string, json: string | undefined, { inputFile }: { inputFile?: string }) => {
      const config = await readInput(json, inputFile);
      const [{ client }, path] = [plugins, plugins.pathOf(name)];
      const settings = await (config === undefined
        ? client.get<PluginSettingsView>(path)
        : client.put<PluginSettingsView>(path, { config }));
      const { toYaml } = await import("./output/yaml.ts");
      plugins.report(settings, settings.config ? toYaml(settings.config) : `Plugin ${name} has no configuration.`);
    });

  for (const [verb, background, description] of [
    ["exclude", false, "take a plugin out of background processing; its jobs in the system context wait"],
    ["include", true, "put a plugin back into background processing"],
  ] as const) {
    plugins.verb(verb, description).action(async (name: string) => {
      const switched = await plugins.client.put(plugins.pathOf(name), { background });
      plugins.reportState(switched, name, `${background ? "included in" : "excluded from"} background processing`);
    });
  }
}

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
