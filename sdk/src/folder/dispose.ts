import { lstatSync, renameSync, rmSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { PermanentError } from "../verdicts.ts";
import { holds, nameUnlessTaken, placeFile, syncPath } from "./place.ts";
import { contentHash, FileChanged, type Readable, readFound } from "./read.ts";
import type { FoundFile } from "./scan.ts";
import { suffixed, temporaryName } from "./spare-names.ts";
import { sameButForRename, stampAt, stampOf } from "./stamp.ts";

/** It is JSON. With its `hash`, a file that was only touched counts as unchanged, and an earlier copy is found again. */
export type TakenFile = Pick<FoundFile, "path" | "size" | "stamp" | "target" | "semaphore"> & { hash?: string };

export interface Disposal {
  /** A folder. A different file of that name stays, and the copy gets a suffix. */
  copyTo?: string;
  delete?: boolean;
  signal?: AbortSignal;
}

export interface Disposed {
  /** A file that has `changed` since it was taken is left alone. One that is `gone` was not there any more. */
  outcome: "done" | "changed" | "gone";
  /** The path of its copy. */
  copy?: string;
}

/**
 * Copies a taken file to an archive, deletes it, or both, and its semaphore with it. After a crash, the same call
 * does what is left.
 */
export async function disposeOf(file: TakenFile, disposal: Disposal): Promise<Disposed> {
  const { copyTo, signal } = disposal;
  if (copyTo && (await realpath(copyTo).catch(() => "")) === dirname(file.path)) {
    throw new PermanentError(`copyTo is the folder that ${JSON.stringify(basename(file.path))} is in. Name another.`);
  }
  finishDeleting(file);
  try {
    const stamp = await unchangedStamp(file, signal);
    const copy = copyTo && (await (stamp ? archive({ ...file, stamp }, copyTo, signal) : earlierCopy(file, copyTo)));
    if (file.semaphore && copy) await archiveSemaphore(file.path, file.semaphore, copy);
    if (disposal.delete) {
      if (stamp) remove(file, stamp);
      const flag = file.semaphore && file.path + file.semaphore.ending;
      if (flag && stampAt(flag) === file.semaphore?.stamp) rmSync(flag, { force: true });
      if (stamp) await syncPath(dirname(file.path));
    }
    return { outcome: stamp ? "done" : "gone", copy };
  } catch (error) {
    if (!(error instanceof FileChanged)) throw error;
    return { outcome: "changed", copy: copyTo && (await earlierCopy(file, copyTo)) };
  }
}

/** Its present stamp if its content is as it was taken, and nothing if it has gone. */
async function unchangedStamp(file: TakenFile, signal?: AbortSignal): Promise<string | undefined> {
  if (!stampAt(file.path)) return undefined;
  const stats = lstatSync(file.target ?? file.path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size !== file.size) throw new FileChanged(file.path);
  const stamp = stampOf(stats);
  if (stamp === file.stamp || (file.hash && (await contentHash({ ...file, stamp }, signal)) === file.hash))
    return stamp;
  throw new FileChanged(file.path);
}

async function archive(file: Readable, folder: string, signal?: AbortSignal): Promise<string> {
  // The copy is open to nobody who could not read the original.
  const mode = ((lstatSync(file.target ?? file.path, { throwIfNoEntry: false })?.mode ?? 0) & 0o666) | 0o600;
  const placing = { key: file.path, ifDifferent: "suffix", mode, signal } as const;
  return (await placeFile(join(folder, basename(file.path)), readFound(file, signal), placing)).path;
}

async function earlierCopy({ path, size, hash }: TakenFile, folder: string): Promise<string | undefined> {
  for (const name of hash ? [basename(path), suffixed(basename(path), hash)] : []) {
    if (await holds(resolve(folder, name), size, hash as string)) return resolve(folder, name);
  }
  return undefined;
}

async function archiveSemaphore(of: string, flag: { ending: string; stamp: string }, copy: string): Promise<void> {
  const path = of + flag.ending;
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stampOf(stats) !== flag.stamp) return;
  const bytes = stats.size === 0 ? [] : readFound({ path, stamp: flag.stamp });
  await placeFile(copy + flag.ending, bytes, { key: path, ifDifferent: "suffix" });
}

const asideOf = ({ path, stamp }: TakenFile): string => join(dirname(path), temporaryName(`${path}/${stamp}`, "gone"));

/** A new file may take the name between a check and an unlink. So the file is moved aside, and checked there. */
function remove(file: TakenFile, stamp: string): void {
  const stats = lstatSync(file.path, { throwIfNoEntry: false });
  if (!stats) return;
  const expected = file.target && stats.isSymbolicLink() ? stampOf(stats) : stamp;
  if (stampOf(stats) !== expected || (file.target && stampAt(file.target) !== stamp)) throw new FileChanged(file.path);
  renameSync(file.path, asideOf(file));
  if (!finishDeleting(file, expected)) throw new FileChanged(file.path);
}

/** Deletes what was moved aside if it is the file that was taken, and otherwise puts it back. */
function finishDeleting(file: TakenFile, expected = file.stamp): boolean {
  const aside = asideOf(file);
  const found = stampAt(aside);
  if (!found) return true;
  const same = sameButForRename(found, expected);
  const spare = join(dirname(file.path), suffixed(basename(file.path), basename(aside).slice(10)));
  if (same || nameUnlessTaken(aside, file.path) || nameUnlessTaken(aside, spare)) rmSync(aside, { force: true });
  return same;
}
