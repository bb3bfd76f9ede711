import { createHash } from "node:crypto";
import { posix } from "node:path";
import { setTimeout } from "node:timers/promises";
import { type Inbox, PermanentError } from "@millrace/sdk";
import { FileChanged, type Sightings, suffixed, throwFaults } from "@millrace/sdk/folder";
import type { FileEntryWithStats } from "ssh2";
import { download, makeFolder, remove, rename, stampOf } from "./files.ts";
import { judge, MOST_SIGHTINGS } from "./listing.ts";
import type { Receiving } from "./options.ts";
import { Refused, Session } from "./session.ts";

/** A poll waits this long for files to settle, which is sooner than the next poll would come. */
const WORTH_WAITING = 5000;

export async function poll(options: Receiving, inbox: Inbox): Promise<void> {
  const { directory, moveTo } = options;
  if (moveTo && posix.join(moveTo, "x") === posix.join(directory, "x")) {
    throw new PermanentError("moveTo must be another folder than directory");
  }
  let kept = (await inbox.cursor.get<{ sightings?: Sightings }>())?.sightings ?? [];
  async function keep(sightings: Sightings): Promise<void> {
    if (JSON.stringify(sightings) !== JSON.stringify(kept)) await inbox.cursor.set({ sightings });
    kept = sightings;
  }

  const session = await Session.open(options, inbox);
  try {
    for (let mayWait = true; ; ) {
      const entries = await session.ask<FileEntryWithStats[]>(`list ${JSON.stringify(directory)}`, (sftp, done) =>
        sftp.readdir(directory, done),
      );
      const { sightings, ready, readyIn, faults } = judge(entries, options, kept, Date.now());
      await keep(sightings);
      const gone = await takeAll(session, ready, options, inbox, faults);
      await keep(sightings.filter(([name]) => !gone.has(name)));

      if (sightings.length === MOST_SIGHTINGS && gone.size > 0) mayWait = true;
      else if (mayWait && readyIn !== undefined && readyIn <= WORTH_WAITING) {
        mayWait = false;
        await setTimeout(readyIn + 10, undefined, { signal: inbox.signal });
      } else return throwFaults(`${JSON.stringify(directory)} on ${session.name}`, faults);
    }
  } finally {
    session.close();
  }
}

async function takeAll(
  session: Session,
  ready: Sightings,
  options: Receiving,
  inbox: Inbox,
  faults: string[],
): Promise<Set<string>> {
  const gone = new Set<string>();
  for (const sighting of ready) {
    try {
      await take(session, sighting, options, inbox);
      gone.add(sighting[0]);
    } catch (error) {
      if (error instanceof FileChanged) continue;
      if (!(error instanceof Refused || error instanceof PermanentError)) throw error;
      faults.push(`${JSON.stringify(sighting[0])} stays: ${error.message}`);
    }
  }
  return gone;
}

async function take(session: Session, sighting: Sightings[number], options: Receiving, inbox: Inbox): Promise<void> {
  const { directory, moveTo, semaphore } = options;
  const [name, stamp] = sighting;
  const path = posix.join(directory, name);
  // Size and time say too little: a new file may have those of the last. When it was first seen tells them apart.
  const id = createHash("sha256")
    .update(JSON.stringify([directory, sighting]))
    .digest("hex");
  await inbox.accept({ id, name, body: download(session, path, stamp) });

  if (moveTo) await makeFolder(session, moveTo);
  const target =
    moveTo && posix.join(moveTo, (await session.find(posix.join(moveTo, name))) ? suffixed(name, id) : name);
  const now = await session.find(path);
  if (now && stampOf(now) !== stamp) throw new FileChanged(path);
  if (now) await (target ? rename(session, path, target) : remove(session, path));
  if (!semaphore || !(await session.find(path + semaphore))) return;
  if (target && !(await session.find(target + semaphore))) await rename(session, path + semaphore, target + semaphore);
  else await remove(session, path + semaphore);
}
