import type { Command } from "commander";

export function registerPlugin(program: Command): void {
  const plugin = program.command("plugin").description("make, check and install plugins; these need no running node");

  plugin
    .command("new")
    .description("make a package with an activity, a test and a README")
    .argument("<name>", "the plugin's name, and that of the new folder")
    .action(async (name: string) => (await import("./plugin/new.ts")).newPlugin(name));

  plugin
    .command("check")
    .description("load plugins as a node would, and report their faults and missing descriptions")
    .argument("[path]", "a plugin's package or file, or a project", ".")
    .option("--json", "print the findings as JSON")
    .option("--strict", "fail on warnings too")
    .action(async (path: string, options) => (await import("./plugin/check.ts")).checkPlugins(path, options));

  plugin
    .command("add")
    .description("install a plugin's package into a project, and list it in package.json")
    .argument("<spec>", "whatever `npm install` takes: a name, a tarball, a folder or a URL")
    .option("--project <folder>", "the project", ".")
    .action(async (spec: string, { project }: { project: string }) =>
      (await import("./plugin/add.ts")).addPlugin(spec, project),
    );
}
