import { setTimeout } from "node:timers/promises";
import type { Logger } from "pino";
import { fileStamp } from "../../file-stamp.ts";
import type { LocalPlugins } from "./local-plugins.ts";
import { findPluginSources } from "./sources.ts";

const LOOK_EVERY = 200;

/**
 * Reloads the plugins whenever one of their files has changed. It looks for itself, since the system's own notices miss
 * files that editors replace, and those on a container's mounts. The answer stops it.
 */
export function watchPlugins(plugins: LocalPlugins, folder: string, log: Logger): () => Promise<void> {
  let stopped = false;

  /** Undefined while all is as it was read. */
  async function difference(): Promise<string | undefined> {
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
      const now = await difference();
      // Twice the same, so that a build or a checkout has written all of its files.
      if (now !== undefined && now === before && now !== tried) {
        tried = now;
        await plugins.reload().catch((error: Error) => log.error(`the plugins were not reloaded: ${error.message}`));
      }
      if (now === undefined) tried = undefined;
      before = now;
    }
  }

  const watching = watch();
  return () => {
    stopped = true;
    return watching;
  };
}
