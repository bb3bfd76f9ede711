/** What is done to the disk. It runs in a thread, since a large folder or a hung share would stop the node's loop. */
import { lstatSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import {
  contentHash,
  type Disposal,
  type Disposed,
  disposeOf,
  FileChanged,
  type FoundFile,
  type Sightings,
  scanFolder,
  type TakenFile,
  UnreachableFolder,
  type Watch,
} from "@millrace/sdk/folder";

/** An entry whose file was there at the last look. */
export type Present = [id: number, path: string, stamp: string];

export interface ScanOrder {
  paths: Watch[];
  /** Pages of JSON, each a list of `Present` whose paths are JSON in turn. They are parsed here, off the node's loop. */
  present: string[];
  /** Whether to pass over the files that are as their entries say. */
  skipKnown: boolean;
  sightings: Sightings[];
  /** For how many milliseconds it is worth waiting for a file to settle. */
  patience: number;
}

export interface FolderScan {
  files: FoundFile[];
  /** How many were passed over. */
  known: number;
  sightings: Sightings;
  unreachable?: { message: string; missing: boolean };
}

export interface Scanned {
  folders: FolderScan[];
  /** Entries whose files are no longer there, and those whose paths have a file with another stamp. */
  gone: number[];
  changed: number[];
}

export async function scan(order: ScanOrder): Promise<Scanned> {
  const present = new Map<string, Present[]>();
  for (const page of order.present) {
    for (const [id, text, stamp] of JSON.parse(page) as Present[]) {
      const path = JSON.parse(text) as string;
      present.set(path, [...(present.get(path) ?? []), [id, path, stamp]]);
    }
  }
  const first = await scanOnce(order, present, order.sightings);
  const waits = first.folders.flatMap(({ files }) => files.flatMap(({ readyIn }) => readyIn ?? []));
  const longest = waits.reduce((most, wait) => (wait <= order.patience ? Math.max(most, wait) : most), 0);
  if (longest === 0) return first;
  await setTimeout(longest + 20);
  const sightings = first.folders.map((folder) => folder.sightings);
  return scanOnce(order, present, sightings);
}

async function scanOnce(order: ScanOrder, present: Map<string, Present[]>, sightings: Sightings[]): Promise<Scanned> {
  const stamps = new Map<string, string>();
  const known = (_name: string, stamp: string, path: string): boolean => {
    const entries = present.get(path);
    if (entries) stamps.set(path, stamp);
    return order.skipKnown && entries?.some((entry) => entry[2] === stamp) === true;
  };
  const folders: FolderScan[] = [];
  for (const [index, path] of order.paths.entries()) {
    try {
      const found = await scanFolder(path, { known, sightings: sightings[index] });
      const files = found.files.filter(({ state }) => state !== "known");
      folders.push({ files, known: found.files.length - files.length, sightings: found.sightings });
    } catch (error) {
      if (!(error instanceof UnreachableFolder)) throw error;
      folders.push({
        files: [],
        known: 0,
        sightings: [],
        unreachable: { message: error.message, missing: error.missing },
      });
    }
  }

  const scanned: Scanned = { folders, gone: [], changed: [] };
  for (const [path, entries] of present) {
    // One whose name no longer counts, such as yesterday's, may well be there.
    const list = stamps.has(path) ? scanned.changed : sizeAt(path) === "gone" ? scanned.gone : undefined;
    for (const [id, , stamp] of entries) if (stamp !== stamps.get(path)) list?.push(id);
  }
  return scanned;
}

function sizeAt(path: string): number | "gone" | "unknown" {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.size ?? "gone";
  } catch {
    return "unknown";
  }
}

export const sizes = (paths: string[]): ReturnType<typeof sizeAt>[] => paths.map(sizeAt);

/** A hash for each file, or what is wrong with it, in words that follow its name. */
export async function hashes(files: FoundFile[]): Promise<(string | Pick<FoundFile, "state" | "reason">)[]> {
  const found: Awaited<ReturnType<typeof hashes>> = [];
  for (const file of files) {
    const fault = (error: Error): Pick<FoundFile, "state" | "reason"> =>
      error instanceof FileChanged
        ? { state: "waiting", reason: "may still be being written" }
        : { state: "faulty", reason: `cannot be read: ${error.message}` };
    found.push(await contentHash(file).catch(fault));
  }
  return found;
}

/** A file that fails does not keep the others from being done. */
export async function dispose({
  files,
  disposal,
}: {
  files: TakenFile[];
  disposal: Disposal;
}): Promise<(Disposed | { error: string })[]> {
  const done: Awaited<ReturnType<typeof dispose>> = [];
  for (const file of files)
    done.push(await disposeOf(file, disposal).catch(({ message }: Error) => ({ error: message })));
  return done;
}
