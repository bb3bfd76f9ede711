import { createHash } from "node:crypto";
import { createReadStream, linkSync, lstatSync, renameSync } from "node:fs";
import { lstat, mkdir, open, rm } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { PermanentError } from "../verdicts.ts";
import { codeOf } from "./causes.ts";
import { hashOf } from "./read.ts";
import { suffixed, temporaryName } from "./spare-names.ts";

export interface Placing {
  /** The same in a retry, which then clears away what a crash left. */
  key: string;
  /** What to do about a file of that name with other content. The default is `fail`, with a PermanentError. */
  ifDifferent?: "fail" | "suffix" | "replace";
  /** The permissions, before the umask. */
  mode?: number;
  signal?: AbortSignal;
}

export interface Placed {
  path: string;
  /** False if the same content was there already. */
  written: boolean;
}

export async function syncPath(path: string): Promise<void> {
  const handle = await open(path, "r");
  try {
    await handle.sync();
  } catch (error) {
    // Some network shares cannot sync a folder.
    if (!["EINVAL", "ENOTSUP", "EPERM"].includes(codeOf(error) ?? "")) throw error;
  } finally {
    await handle.close();
  }
}

async function makeFolder(folder: string): Promise<void> {
  const missing: string[] = [];
  for (let each = folder; !lstatSync(each, { throwIfNoEntry: false }); each = dirname(each)) missing.push(each);
  if (missing.length > 0) await mkdir(folder, { recursive: true });
  for (const each of missing) await syncPath(dirname(each));
}

/** Gives a file a further name, or a new one, unless that is taken. */
export function nameUnlessTaken(from: string, to: string): boolean {
  try {
    // A rename would replace what is there.
    linkSync(from, to);
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST" || lstatSync(to, { throwIfNoEntry: false })) return false;
    if (!["EPERM", "ENOTSUP", "EOPNOTSUPP", "ENOSYS"].includes(codeOf(error) ?? "")) throw error;
    // This file system has no hard links.
    renameSync(from, to);
    return true;
  }
}

/** Whether a regular file with this content is there. */
export async function holds(path: string, size: number, hash: string): Promise<boolean> {
  try {
    const stats = await lstat(path);
    return stats.isFile() && stats.size === size && (await hashOf(createReadStream(path))) === hash;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return false;
    throw error;
  }
}

/**
 * Writes a file so that it is whole and synced from the moment that it has its name. It makes the folder if need be.
 *
 * @example
 * await placeFile(job.path("out/orders.csv", { write: true }), [Buffer.from(text)], { key: job.id });
 */
export async function placeFile(
  given: string,
  bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  { key, ifDifferent = "fail", mode, signal }: Placing,
): Promise<Placed> {
  const path = resolve(given);
  const folder = dirname(path);
  const temporary = join(folder, temporaryName(`${key}/${basename(path)}`));
  await makeFolder(folder);
  await rm(temporary, { force: true });
  const handle = await open(temporary, "wx", mode);
  const { ino } = await handle.stat();
  const stillOurs = (): boolean => lstatSync(temporary, { throwIfNoEntry: false })?.ino === ino;

  async function name(size: number, hash: string): Promise<Placed> {
    for (const candidate of ifDifferent === "suffix" ? [path, join(folder, suffixed(basename(path), hash))] : [path]) {
      if (!stillOurs()) throw new Error(`${JSON.stringify(path)} is being written by another attempt too`);
      if (nameUnlessTaken(temporary, candidate)) return { path: candidate, written: true };
      if (!(await holds(candidate, size, hash))) continue;
      await syncPath(candidate);
      return { path: candidate, written: false };
    }
    if (ifDifferent !== "replace") {
      throw new PermanentError(`${JSON.stringify(path)} exists with other content. Move it away, and retry.`);
    }
    renameSync(temporary, path);
    return { path, written: true };
  }

  try {
    const hash = createHash("sha256");
    let size = 0;
    for await (const chunk of bytes) {
      signal?.throwIfAborted();
      hash.update(chunk);
      size += chunk.length;
      for (let at = 0; at < chunk.length; ) at += (await handle.write(chunk, at)).bytesWritten;
    }
    await handle.sync();
    const placed = await name(size, hash.digest("hex"));
    await syncPath(folder);
    return placed;
  } finally {
    const ours = stillOurs();
    await handle.close();
    if (ours) await rm(temporary, { force: true });
  }
}
