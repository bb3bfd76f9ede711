import { closeSync, constants, lstatSync, openSync, realpathSync, type Stats } from "node:fs";
import { readdir, realpath, statfs } from "node:fs/promises";
import { join, sep } from "node:path";
import { setImmediate } from "node:timers/promises";
import { causeOf, codeOf } from "./causes.ts";
import { type Choice, chooser, type Groups } from "./names.ts";
import { awaited, type Patience, type Sightings } from "./readiness.ts";
import { changedAt, stampOf, stillFrom } from "./stamp.ts";

export interface Watch extends Choice, Patience {
  directory: string;
  /** Each file must open this way. */
  access?: "read" | "write";
}

export interface Look {
  /** Whether the file has been dealt with under this very stamp. It is then not opened. */
  known?(name: string, stamp: string, path: string): boolean;
  /** Those that the last look gave. Without them, a file on a network share never settles. */
  sightings?: Sightings;
  signal?: AbortSignal;
  now?(): number;
}

export interface FoundFile {
  name: string;
  /** Absolute, with no link before its last part. */
  path: string;
  size: number;
  /** Opaque. While it stays the same, so does the content. */
  stamp: string;
  groups: Groups;
  /** One that is `waiting` may be ready at a later look. One that is `faulty` needs a person. */
  state: "known" | "ready" | "waiting" | "faulty";
  /** Why it is waiting or faulty, in words that follow its name. */
  reason?: string;
  /** In how many milliseconds it is ready, if nothing changes. */
  readyIn?: number;
  /** Where it leads, if it is a link. */
  target?: string;
  semaphore?: { ending: string; stamp: string };
}

export interface Scan {
  /** All whose names count, by name. */
  files: FoundFile[];
  sightings: Sightings;
}

export class UnreachableFolder extends Error {
  override readonly name: string = "UnreachableFolder";
  /** It does not exist, or not yet. */
  readonly missing: boolean;

  constructor(directory: string, cause: unknown) {
    super(`the folder ${JSON.stringify(directory)} cannot be read: ${causeOf(cause)}`, { cause });
    this.missing = codeOf(cause) === "ENOENT";
  }
}

/** ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs. Any other may take its times from another machine's clock. */
const ON_OUR_CLOCK = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630];
const SLICE_MS = 10;

async function list(directory: string): Promise<{ root: string; names: string[]; ourClock: boolean }> {
  try {
    const root = await realpath(directory);
    const [names, { type }] = await Promise.all([readdir(root), statfs(root)]);
    return { root: join(root, sep), names: names.sort(), ourClock: ON_OUR_CLOCK.includes(type) };
  } catch (error) {
    throw new UnreachableFolder(directory, error);
  }
}

/**
 * Says how each file of a folder stands. It reads no content, changes nothing, and does not go into subfolders.
 *
 * @example
 * const { files } = await scanFolder({ directory, pattern: ".*\\.csv", semaphore: ".ok" });
 * for (const file of files) if (file.state === "ready") await take(readFound(file));
 */
export async function scanFolder(watch: Watch, look: Look = {}): Promise<Scan> {
  const { known, signal, now = Date.now } = look;
  const choose = chooser(watch);
  const { root, names, ourClock } = await list(watch.directory);
  const before = new Map(look.sightings?.map((sighting) => [sighting[0], sighting]));
  const scan: Scan = { files: [], sightings: [] };

  function stillFor({ name, stamp }: FoundFile, stats: Stats, at: number): number {
    if (ourClock && stats.ctimeMs <= at + SLICE_MS) return at - stillFrom(stats);
    const [, seen, since = at] = before.get(name) ?? [];
    const from = seen === stamp ? Math.min(since, at) : now();
    scan.sightings.push([name, stamp, from]);
    return Math.max(0, at - from);
  }

  function semaphoreOf(file: FoundFile, stats: Stats): "fresh" | "stale" | undefined {
    const ending = watch.semaphore;
    const flag = ending && lstatSync(file.path + ending, { throwIfNoEntry: false });
    if (!ending || !flag) return undefined;
    file.semaphore = { ending, stamp: stampOf(flag) };
    return changedAt(flag) < changedAt(stats) ? "stale" : "fresh";
  }

  function examine(name: string, groups: Groups): FoundFile | undefined {
    const file: FoundFile = { name, path: root + name, size: 0, stamp: "", groups, state: "ready" };
    const faulty = (reason: string): FoundFile => ({ ...file, state: "faulty", reason });
    // Taken first, so that a pause of this thread does not count as a pause of the writer.
    const at = now();
    try {
      let stats = lstatSync(file.path, { throwIfNoEntry: false });
      if (!stats) return name.includes("\uFFFD") ? faulty("has a name that is not UTF-8. Rename it") : undefined;
      if (stats.isSymbolicLink()) {
        const target = realpathSync.native(file.path);
        if (!target.startsWith(root)) return faulty("is a link that leads out of the folder");
        file.target = target;
        stats = lstatSync(target);
      }
      if (stats.isDirectory()) return undefined;
      if (!stats.isFile()) return faulty("is not a regular file");
      file.size = stats.size;
      file.stamp = stampOf(stats);
      if (known?.(name, file.stamp, file.path)) {
        file.state = "known";
        return file;
      }
      const arrival = { size: file.size, semaphore: semaphoreOf(file, stats), stillFor: stillFor(file, stats, at) };
      const lacking = awaited(arrival, watch);
      if (lacking) return { ...file, state: "waiting", ...lacking };
      const mode = watch.access === "write" ? constants.O_RDWR : constants.O_RDONLY;
      closeSync(openSync(file.target ?? file.path, mode | constants.O_NOFOLLOW | constants.O_NONBLOCK));
      return file;
    } catch (error) {
      if (codeOf(error) === undefined) throw error;
      if (codeOf(error) !== "ENOENT") return faulty(`cannot be opened to ${watch.access ?? "read"}: ${causeOf(error)}`);
      return lstatSync(file.path, { throwIfNoEntry: false }) && faulty("is a link that leads nowhere");
    }
  }

  // Synchronous calls take a tenth of the time of the others, so they are made in slices.
  let sliceEnds = 0;
  for (const name of names) {
    if (performance.now() > sliceEnds) {
      await setImmediate();
      signal?.throwIfAborted();
      sliceEnds = performance.now() + SLICE_MS;
    }
    const groups = choose(name);
    const file = groups && examine(name, groups);
    if (file) scan.files.push(file);
  }
  return scan;
}
