import { readBlob } from "../../../blobs/reader.ts";
import type { Shelf } from "../../../blobs/shelf.ts";
import type { SystemCycle, SystemService } from "../../services/index.ts";
import type { ProfileStore } from "../operations.ts";
import { FULLTEXT, partsOf } from "./parts.ts";
import type { Entries, IndexWork } from "./work.ts";

const PARTS_IN_A_WRITE = 16;

/** Bytes that do not fit become U+FFFD: the rest of a faulty input must still be found. */
async function* textOf(shelf: Shelf, { backup, encoding }: IndexWork): AsyncGenerator<string> {
  if (!backup) return;
  // Node 20's own decoder reads windows-1252 as ISO-8859-1.
  const { TextDecoder, normalizeEncoding } = await import("@exodus/bytes/encoding.js");
  const name = normalizeEncoding(encoding ?? "utf-8");
  const decoder = new TextDecoder(name && name !== "replacement" ? name : "utf-8");
  for await (const chunk of readBlob(shelf, backup)) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

export function fulltextService(store: ProfileStore, shelf: Shelf): SystemService {
  async function indexSmall(): Promise<number> {
    const all: Entries[] = [];
    for (const work of await store.nextIndexWork(false)) {
      const parts: string[] = [];
      if (work.backup) for await (const part of partsOf(textOf(shelf, work))) parts.push(part);
      all.push({ jobId: work.jobId, turn: work.turn, first: 0, parts, last: true });
    }
    if (all.length > 0) await store.writeEntries(all);
    return all.length;
  }

  /** Yields after each write. */
  async function* indexLarge(work: IndexWork, log: SystemCycle["log"]): AsyncGenerator<void> {
    const { jobId, turn } = work;
    while (await store.deleteSomeEntries(jobId)) yield;
    let first = 0;
    let parts: string[] = [];
    try {
      for await (const part of work.backup ? partsOf(textOf(shelf, work)) : []) {
        if (parts.push(part) < PARTS_IN_A_WRITE) continue;
        if ((await store.writeEntries([{ jobId, turn, first, parts, last: false }])) === 0) return;
        first += parts.length;
        parts = [];
        yield;
      }
    } catch (error) {
      // One backup whose file is lost must not hold up all that follow it.
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
      log.warn(`the backup of job ${jobId} was not indexed, since its file is gone`);
    }
    await store.writeEntries([{ jobId, turn, first, parts, last: true }]);
  }

  /** Small backups get their turn between the writes of a large one. */
  async function run({ signal, log, progress }: SystemCycle): Promise<object> {
    if ((await store.indexStanding()) === "lost") await store.rebuildIndex([]);
    let backups = 0;
    let large: AsyncGenerator<void> | undefined;
    while (!signal.aborted) {
      const small = await indexSmall();
      backups += small;
      if (!large) {
        const [next] = await store.nextIndexWork(true);
        if (!next && small === 0) break;
        large = next && indexLarge(next, log);
      }
      if ((await large?.next())?.done) {
        large = undefined;
        backups++;
      }
      progress(`Backups brought up to date: ${backups}`);
    }
    return { backups };
  }

  return {
    sid: FULLTEXT,
    title: { en: "Full-text index", cs: "Fulltextový index", sk: "Fulltextový index" },
    description: {
      en: "Keeps the index current in which backups are searched",
      cs: "Udržuje aktuální index pro hledání v zálohách",
      sk: "Udržiava aktuálny index na hľadanie v zálohách",
    },
    every: "1m",
    hasWork: async () => (await store.indexStanding()) !== "current",
    run,
  };
}
