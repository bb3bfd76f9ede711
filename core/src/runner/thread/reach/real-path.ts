import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { PermanentError } from "@millrace/sdk";

const MOST_LINKS = 40;

function unlessItFails(read: () => string): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Where an absolute path leads, with no link left in it, whether or not anything is there yet. */
export function realPath(absolute: string): string {
  let links = 0;
  function follow(path: string): string {
    const existing = unlessItFails(() => realpathSync.native(path));
    if (existing !== undefined || dirname(path) === path) return existing ?? path;
    const here = join(follow(dirname(path)), basename(path));
    // A write through a link whose target is missing creates the target.
    const target = unlessItFails(() => readlinkSync(here));
    if (target === undefined) return here;
    if (++links > MOST_LINKS) throw new PermanentError(`the links of ${JSON.stringify(absolute)} go round in a circle`);
    return follow(resolve(dirname(here), target));
  }
  return follow(absolute);
}
