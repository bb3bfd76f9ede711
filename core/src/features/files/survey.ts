import type { Groups, Sightings } from "@millrace/sdk/folder";
import { type Comparison, compare, type Newcomer, type Seen } from "./compare.ts";
import { type Circumstances, correctedJobs, type Sibling } from "./corrections.ts";
import type { Disk } from "./disk/disk.ts";
import type { FolderScan, Scanned } from "./disk/tasks.ts";
import { ANY_NODE, keyOf } from "./keys.ts";
import type { FileStore } from "./operations.ts";
import { type Awaited, type CompleteSet, formSets } from "./sets.ts";
import type { Entry } from "./store/entries.ts";

const IN_A_CALL = 2000;

/** What one look hands to the next, so that no file is read twice while it waits for the rest of its set. */
export interface Memory {
  sightings: Sightings[];
  /** By stamp and path. */
  hashes: Map<string, string>;
}

export interface SurveyOrder extends Circumstances {
  /** Whose processed files count. Without one, files are not read at all. */
  rule?: string;
  node: string;
  patience: number;
  hasHadItsRun(groups: Groups): boolean;
}

export interface Survey extends Comparison {
  folders: FolderScan[];
  sets: CompleteSet[];
  awaited: Awaited[];
  /** Entries whose files have gone, or have other content now. */
  gone: number[];
}

function inPieces<Item>(items: Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / IN_A_CALL) }, (_, at) =>
    items.slice(at * IN_A_CALL, (at + 1) * IN_A_CALL),
  );
}

/** Finds out how a rule's files stand. It changes nothing but `memory`. */
export class Surveyor {
  readonly #store: FileStore;
  readonly #disk: Disk;

  constructor(store: FileStore, disk: Disk) {
    this.#store = store;
    this.#disk = disk;
  }

  async survey(order: SurveyOrder, memory: Memory): Promise<Survey> {
    const { watch, rule, node, reprocess, patience } = order;
    const present = rule === undefined ? [] : await this.#present(rule, node);
    const { sightings } = memory;
    const scanned = await this.#disk.run("scan", {
      paths: watch.paths,
      present,
      skipKnown: !reprocess,
      sightings,
      patience,
    });
    memory.sightings = scanned.folders.map((folder) => folder.sightings);

    const seen = scanned.folders.flatMap(({ files }, pathIndex) => files.map((file): Seen => ({ ...file, pathIndex })));
    const entries: Entry[][] = [];
    if (rule !== undefined) {
      await this.#read(seen, memory);
      for (const some of inPieces(seen))
        entries.push(await this.#store.entriesAtPaths(rule, [...new Set(some.map(({ path }) => keyOf(path)))]));
    }
    const comparison = compare(seen, entries.flat(), node, reprocess);
    const { newcomers, repeats } = comparison;

    const hashAt = new Map(seen.map(({ path, hash }) => [path, hash]));
    const changed = new Set(scanned.changed);
    const replaced = entries
      .flat()
      .filter(({ id, path, hash }) => changed.has(id) && (hashAt.get(path) ?? hash) !== hash);
    const isThere = presence(scanned, comparison, node);
    const sentAgain = rule === undefined || newcomers.length === 0 ? [] : await this.#store.entriesSentAgain(rule);
    const again = [...sentAgain, ...repeats.map(({ entry }) => entry)].filter((entry) => entry.again && isThere(entry));
    const corrected = await this.#corrected(newcomers, order, isThere);
    return {
      ...comparison,
      ...formSets({ ...order, newcomers, again, corrected }),
      folders: scanned.folders,
      gone: [...scanned.gone, ...replaced.map(({ id }) => id)],
    };
  }

  /** In pages, so that the store answers others in between. */
  async #present(rule: string, node: string): Promise<string[]> {
    const pages: string[] = [];
    for (let after: number | undefined = 0; after !== undefined; ) {
      const page: { json: string; last?: number } = await this.#store.presentFiles(rule, node, after);
      pages.push(page.json);
      after = page.last;
    }
    return pages;
  }

  /** Gives each ready file its hash, or the reason why it is not ready after all. */
  async #read(seen: Seen[], memory: Memory): Promise<void> {
    const idOf = ({ stamp, path }: Seen): string => stamp + path;
    const ready = seen.filter(({ state }) => state === "ready");
    for (const file of ready) file.hash = memory.hashes.get(idOf(file));
    for (const some of inPieces(ready.filter(({ hash }) => !hash))) {
      const results = await this.#disk.run("hashes", some, { bytes: some.reduce((sum, { size }) => sum + size, 0) });
      for (const [at, result] of results.entries())
        Object.assign(some[at] as Seen, typeof result === "string" ? { hash: result } : result);
    }
    memory.hashes = new Map(ready.flatMap((file) => (file.hash ? [[idOf(file), file.hash]] : [])));
  }

  async #corrected(
    newcomers: Newcomer[],
    order: SurveyOrder,
    isThere: (entry: Entry) => boolean,
  ): Promise<Map<number, Sibling[]>> {
    const sets = new Map<number, Sibling[]>();
    for (const jobId of correctedJobs(newcomers, order)) {
      const members: Sibling[] = await this.#store.entriesOfSet(jobId);
      const moved = members.filter((entry) => !isThere(entry) && entry.copy);
      const copies = moved.map(({ copy }) => copy as string);
      const sizes = copies.length === 0 ? [] : await this.#disk.run("sizes", copies);
      for (const entry of members) if (isThere(entry)) entry.at = entry.path;
      for (const [at, entry] of moved.entries()) if (sizes[at] === entry.size) entry.at = entry.copy as string;
      sets.set(jobId, members);
    }
    return sets;
  }
}

/** Gives the test of whether an entry's file is in its folder on this node, with the content that was taken. */
function presence({ gone, changed }: Scanned, { repeats }: Comparison, node: string): (entry: Entry) => boolean {
  const absent = new Set([...gone, ...changed]);
  const confirmed = new Set(repeats.map(({ entry }) => entry.id));
  return ({ id, goneAt, node: seenOn }) =>
    confirmed.has(id) || (goneAt === null && !absent.has(id) && (seenOn === node || [seenOn, node].includes(ANY_NODE)));
}
