import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { isAbsolute, join, relative } from "node:path";
import { pino } from "pino";
import { bundledPlugins } from "../../kernel/plugins/bundled.ts";
import { inspectPlugins } from "../../kernel/plugins/inspect.ts";
import { type LinedUp, lineUp } from "../../kernel/plugins/line-up.ts";
import { memoryFor } from "../../node-defaults.ts";
import type { PluginSource } from "../../runner/messages.ts";

export const shortPath = (file: string): string => (isAbsolute(file) ? relative(".", file) || "." : file);

/** Loads plugins in a runner as a node would, with no node. Of the bundled ones, only `core` can stand in another's way. */
export async function inspectHere(folder: string, sources: PluginSource[]): Promise<LinedUp[]> {
  const cacheFolder = await mkdtemp(join(tmpdir(), "millrace-check-"));
  const settings = { folder, cacheFolder, maxMemoryMb: memoryFor(1), ownFiles: [] };
  try {
    const core = bundledPlugins().filter(({ manifest }) => manifest.name === "core");
    const inspected = await inspectPlugins({ settings, log: pino({ level: "silent" }) }, sources);
    return lineUp([...core, ...inspected], [], shortPath).slice(1);
  } finally {
    await rm(cacheFolder, { recursive: true, force: true });
  }
}
