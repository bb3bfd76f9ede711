import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileStamp } from "./file-stamp.ts";
import type { ApplyMode } from "./kernel/definitions/apply.ts";
import type { Kernel } from "./kernel/kernel.ts";
import { findPluginSources } from "./kernel/plugins/sources.ts";

const LOOK_EVERY = 200;

/** Differs once a YAML file in the folder, or below it, has been written, made or removed. */
async function folderStamp(folder: string): Promise<string> {
  const names = await readdir(folder, { recursive: true }).catch((): string[] => []);
  const files = names.filter((name) => /\.ya?ml$/i.test(name)).sort();
  return JSON.stringify(files.map((name) => [name, fileStamp(join(folder, name))]));
}

/**
 * Reloads the plugins, and applies the definitions, whenever one of their files has changed. It looks for itself, since
 * the system's own notices miss files that editors replace, and those on a container's mounts. The answer stops it.
 */
export async function watchProject(
  { plugins, log }: Kernel,
  folder: string,
  apply: (mode: ApplyMode) => Promise<void>,
): Promise<() => Promise<void>> {
  let stopped = false;
  const definitions = join(folder, "definitions");
  let applied = await folderStamp(definitions);
  const failed = (what: string) => (error: Error) => log.error(`${what}: ${error.message}`);

  /** Undefined while all is as it was read. */
  async function pluginDifference(): Promise<string | undefined> {
    const { specifiers, stamps } = plugins.read;
    const found = await findPluginSources(folder).then(
      (sources) => sources.map(({ specifier }) => specifier),
      (error: Error) => [error.message],
    );
    const now = JSON.stringify([found, Object.keys(stamps).map(fileStamp)]);
    return now === JSON.stringify([specifiers, Object.values(stamps)]) ? undefined : now;
  }

  async function watch(): Promise<void> {
    let before: string | undefined;
    let tried: string | undefined;
    for (; !stopped; await setTimeout(LOOK_EVERY)) {
      const [code, texts] = [await pluginDifference(), await folderStamp(definitions)];
      // Twice the same, so that a build or a checkout has written all of its files.
      const settled = before === `${code} ${texts}`;
      before = `${code} ${texts}`;
      if (!settled) continue;
      const [reload, edited] = [code !== undefined && code !== tried, texts !== applied];
      [tried, applied] = [code, texts];
      if (reload) await plugins.reload().catch(failed("the plugins were not reloaded"));
      // After a reload too, since a definition may have lacked only its activity.
      if (reload || edited) await apply(edited ? "apply" : "start").catch(failed("the definitions were not applied"));
    }
  }

  const watching = watch();
  return () => {
    stopped = true;
    return watching;
  };
}
