import { basename } from "node:path";
import type { PluginView } from "@millrace/sdk/api";
import type { LoadError } from "../../runner/messages.ts";
import { type Config, configFault } from "./config.ts";
import type { LinedUp } from "./line-up.ts";

export type LocalView = Omit<PluginView, "background">;

export function viewOf(
  plugin: LinedUp,
  configOf: (plugin: string) => Config | undefined,
  shortPath: (file: string) => string,
): LocalView {
  const { kind, specifier } = plugin.source;
  const shown = ({ message, file, line }: LoadError): PluginView["error"] => ({ message, file: shortPath(file), line });
  if ("error" in plugin) {
    const name = kind === "path" ? basename(specifier).replace(/\.\w+$/, "") : specifier;
    const error = shown(plugin.error);
    return { name, file: shortPath(specifier), state: "failed", activities: [], extensions: [], error };
  }
  const { manifest, at, setback } = plugin;
  const { name, description, version, activities, extensions } = manifest;
  const fault = configFault(manifest, configOf(name));
  // Nobody has asked for a bundled plugin until it is given a configuration.
  const wanted = kind !== "bundled" || configOf(name) !== undefined;
  const error = setback ?? (fault !== undefined && wanted ? { ...at, message: fault } : undefined);
  return {
    name,
    file: kind === "bundled" ? "(bundled)" : shortPath(at.file),
    state: fault === undefined ? "loaded" : "unconfigured",
    description,
    version,
    configurable: manifest.config && true,
    activities: Object.keys(activities),
    extensions: Object.keys(extensions),
    error: error ? shown(error) : null,
  };
}
