import { createHash } from "node:crypto";
import { access, constants, mkdir } from "node:fs/promises";
import { isAbsolute } from "node:path";
import { type Inbox, PermanentError } from "@millrace/sdk";
import {
  disposeOf,
  FileChanged,
  type FoundFile,
  readFound,
  type Sightings,
  scanFolder,
  throwFaults,
} from "@millrace/sdk/folder";
import type { Receiving } from "./options.ts";

/** They are kept in the cursor. Files beyond these have their turn once these have gone. */
const MOST_SIGHTINGS = 1000;

export async function poll(options: Receiving, inbox: Inbox): Promise<void> {
  const directory = inbox.path(options.directory, { write: true });
  const copyTo = options.copyTo && inbox.path(options.copyTo, { write: true });
  if (copyTo === directory) throw new PermanentError("copyTo must be another folder than directory");
  // Elsewhere, a missing folder may be a share that is not mounted.
  if (!isAbsolute(options.directory)) await mkdir(directory, { recursive: true });

  const before = (await inbox.cursor.get<{ sightings?: Sightings }>())?.sightings ?? [];
  const scan = await scanFolder({ ...options, directory }, { sightings: before, signal: inbox.signal });
  const settling = new Set(scan.files.filter((file) => file.readyIn || file.state === "ready").map(({ name }) => name));
  const sightings = scan.sightings.filter(([name]) => settling.has(name)).slice(0, MOST_SIGHTINGS);
  if (JSON.stringify(sightings) !== JSON.stringify(before)) await inbox.cursor.set({ sightings });

  const ready = scan.files.filter(({ state }) => state === "ready");
  if (ready.length > 0) await checkDeletable(directory);
  const faults = scan.files
    .filter(({ state }) => state === "faulty")
    .map(({ name, reason }) => `${JSON.stringify(name)} ${reason}`);
  for (const file of ready) {
    if (inbox.signal.aborted) return;
    try {
      await take(file, copyTo, inbox);
    } catch (error) {
      if (error instanceof FileChanged) continue;
      if (!(error instanceof PermanentError) && !(error as NodeJS.ErrnoException).syscall) throw error;
      faults.push(`${JSON.stringify(file.name)} stays: ${(error as Error).message}`);
    }
  }
  throwFaults(JSON.stringify(options.directory), faults);
}

async function checkDeletable(directory: string): Promise<void> {
  await access(directory, constants.W_OK).catch((cause) => {
    throw new Error(`no file is taken from ${JSON.stringify(directory)}, since this user could not delete it`, {
      cause,
    });
  });
}

async function take(file: FoundFile, copyTo: string | undefined, inbox: Inbox): Promise<void> {
  // By its stamp, a file that a crash left undeleted is the same message, and one that is sent again is a new one.
  const id = createHash("sha256").update(`${file.path}/${file.stamp}`).digest("base64url");
  await inbox.accept({ id, name: file.name, body: readFound(file, inbox.signal) });
  await disposeOf(file, { copyTo, delete: true, signal: inbox.signal });
}
