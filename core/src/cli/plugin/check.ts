import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { findPluginSources } from "../../kernel/plugins/sources.ts";
import type { PluginSource } from "../../runner/messages.ts";
import { placedError } from "../output/placed-error.ts";
import { print, printJson } from "../output/terminal.ts";
import { warningsOf } from "./findings.ts";
import { inspectHere, shortPath } from "./inspect-here.ts";
import { SDK } from "./npm.ts";
import { readPackage } from "./package-file.ts";

export async function checkPlugins(given: string, { json = false, strict = false }): Promise<void> {
  const path = resolve(given);
  if (!existsSync(path)) throw new Error(`${given} does not exist. Name a plugin's package or file, or a project.`);
  const folder = statSync(path).isDirectory() ? path : dirname(path);
  const own = folder === path ? await readPackage(folder) : undefined;
  const isProject = folder === path && !own?.exports && (own?.millrace || existsSync(join(path, "plugins")));
  const sources: PluginSource[] = isProject ? await findPluginSources(path) : [{ kind: "path", specifier: path }];
  const statesNoRange = own && !isProject && !own.peerDependencies?.[SDK.name] && !own.dependencies?.[SDK.name];

  const items = (await inspectHere(folder, sources)).map((plugin) => {
    if ("error" in plugin) {
      const { message, file, line } = plugin.error;
      return {
        name: shortPath(plugin.source.specifier),
        error: { message, file: shortPath(file), line },
        warnings: [],
      };
    }
    const range = `package.json does not say which SDK it needs. Add "${SDK.name}": "^${SDK.version}" to its peerDependencies.`;
    return {
      name: plugin.manifest.name,
      error: null,
      warnings: [...(statesNoRange ? [range] : []), ...warningsOf(plugin.manifest)],
    };
  });

  if (items.some(({ error, warnings }) => error || (strict && warnings.length > 0))) process.exitCode = 1;
  if (json) return printJson({ items });
  if (items.length === 0) print("The project has no plugins of its own.");
  for (const { name, error, warnings } of items) {
    if (error) print(placedError(error));
    else if (warnings.length === 0) print(`${name}: no faults`);
    for (const warning of warnings) print(`${name}: warning: ${warning}`);
  }
}
