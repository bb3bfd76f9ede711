import { lstat, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { DAY } from "../../../kernel/days.ts";
import type { RetentionStep } from "../contract.ts";

const UNTOUCHED_FOR = DAY;
const BATCH = 100;

/** Their owners remove such files too, at any moment. */
function unlessGone(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}

/** Files before their folders. A folder is old only when it is empty, so nothing in use goes with it. */
async function* oldEntries(folder: string, before: number): AsyncGenerator<string> {
  for (const name of (await readdir(folder).catch(unlessGone)) ?? []) {
    const path = join(folder, name);
    const stats = await lstat(path).catch(unlessGone);
    const holdsMore = stats?.isDirectory() && (await readdir(path).catch(unlessGone))?.length;
    if (holdsMore) yield* oldEntries(path, before);
    else if (stats && stats.mtimeMs < before) yield path;
  }
}

/** What a crash has left in `data/tmp`. */
export function temporaryFiles(folder: string): RetentionStep {
  const old = (): AsyncGenerator<string> => oldEntries(folder, Date.now() - UNTOUCHED_FOR);
  return {
    name: "temporaryFiles",
    hasExpired: async () => !(await old().next()).done,
    async removeSome() {
      let removed = 0;
      for await (const path of old()) {
        await rm(path, { recursive: true, force: true });
        if (++removed === BATCH) break;
      }
      return removed;
    },
  };
}
