import type { Command } from "commander";
import { jsonOption, outOfPlace } from "./client/options.ts";

export function registerPlugin(program: Command): void {
  const plugin = program
    .command("plugin")
    .description("make, check and install plugins; these need no running node")
    .on("command:*", ([verb]) => {
      throw new Error(outOfPlace(plugin, verb));
    });

  plugin
    .command("new")
    .description("make a package with an activity, a test and a README")
    .argument("<name>", "the plugin's name, and that of the new folder")
    .addOption(jsonOption())
    .action(async (name: string, options) => (await import("./plugin/new.ts")).newPlugin(name, options));

  plugin
    .command("check")
    .description("load plugins as a node would, and report their faults and missing descriptions")
    .argument("[path]", "a plugin's package or file, or a project", ".")
    .addOption(jsonOption())
    .option("--strict", "fail on warnings too")
    .action(async (path: string, options) => (await import("./plugin/check.ts")).checkPlugins(path, options));

  plugin
    .command("add")
    .description("install a plugin's package into a project, and list it in package.json")
    .argument("<spec>", "whatever `npm install` takes: a name, a tarball, a folder or a URL")
    .option("--project <folder>", "the project", ".")
    .addOption(jsonOption())
    .action(async (spec: string, options) => (await import("./plugin/add.ts")).addPlugin(spec, options));

  plugin
    .command("remove")
    .description("uninstall a plugin's package from a project, and take it off the list in package.json")
    .argument("<package>", "the package's name")
    .option("--project <folder>", "the project", ".")
    .addOption(jsonOption())
    .action(async (name: string, options) => (await import("./plugin/remove.ts")).removePlugin(name, options));
}
