import { existsSync } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import type { PluginSource } from "../../runner/messages.ts";
import { parseOrRefuse, Refusal } from "../refusal.ts";

const MODULE = /\.[cm]?[jt]s$/i;
const NOT_A_PLUGIN = /^[._]|^node_modules$|\.(d|test|spec)\.[cm]?[jt]s$/i;

const PackageJson = z.object({
  millrace: z.strictObject({ plugins: z.array(z.string().min(1)).default([]) }).prefault({}),
});

/** Where a project's own plugins are, in the order of loading. */
export async function findPluginSources(folder: string): Promise<PluginSource[]> {
  return [
    ...(await packagesOf(join(folder, "package.json"))).map(
      (specifier): PluginSource => ({ kind: "package", specifier }),
    ),
    ...(await modulesIn(join(folder, "plugins"))).map((specifier): PluginSource => ({ kind: "path", specifier })),
  ];
}

async function packagesOf(file: string): Promise<string[]> {
  if (!existsSync(file)) return [];
  try {
    return parseOrRefuse(PackageJson, JSON.parse(new TextDecoder().decode(await readFile(file)))).millrace.plugins;
  } catch (error) {
    throw new Refusal("conflict", `${file}: ${(error as Error).message}`);
  }
}

async function modulesIn(folder: string): Promise<string[]> {
  if (!existsSync(folder)) return [];
  const modules: string[] = [];
  for (const name of (await readdir(folder)).sort()) {
    const path = join(folder, name);
    if (NOT_A_PLUGIN.test(name)) continue;
    if (MODULE.test(name) || (existsSync(path) && (await stat(path)).isDirectory())) modules.push(path);
  }
  return modules;
}
