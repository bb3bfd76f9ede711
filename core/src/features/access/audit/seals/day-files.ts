import { createReadStream, existsSync } from "node:fs";
import { appendFile, copyFile, mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { syncPath } from "../../../../sync-path.ts";
import type { AccessStore } from "../../operations.ts";
import { hashOf, isSealLine, readSeal, textOf } from "./seal.ts";
import { ENTRIES_IN_A_SEAL, type Section, storedSections } from "./sealer.ts";

/** Longer than any entry. */
const LONGEST_LINE = 2 ** 20;
const OWN = { mode: 0o600, flush: true };

/** One node's copy of the sealed audit: a `<day>.ndjson` for each day. Nothing in it is ever written a second time. */
export class DayFiles {
  readonly #folder: string;
  /** Holds the number of the last seal that was written. It lies outside the folder, so that the loss of that shows. */
  readonly #mark: string;
  readonly #draft: string;

  constructor(folder: string) {
    this.#folder = folder;
    this.#mark = `${folder}.written`;
    this.#draft = `${folder}.draft`;
  }

  /** A file's path in the data folder. */
  placeOf(name = ""): string {
    return join(basename(this.#folder), name);
  }

  async written(): Promise<number> {
    return existsSync(this.#mark) ? Number(await readFile(this.#mark, "utf8")) || 0 : 0;
  }

  /** Adds the seals that are new, but for one whose entries have been changed in the database. */
  async catchUp(store: AccessStore): Promise<void> {
    const from = await this.written();
    let drafted: { file: string; upTo: number } | undefined;
    for await (const { number, entries, line } of storedSections(store, from, Infinity)) {
      const seal = readSeal(line);
      if (seal?.hash !== hashOf(entries)) continue;
      const file = join(this.#folder, `${seal.day}.ndjson`);
      if (drafted?.file !== file) {
        if (drafted) await this.#publish(drafted);
        drafted = undefined;
        // A crash may have come between a file and the mark.
        if (await holds(file, line)) {
          await this.#setMark(number);
          continue;
        }
        await (existsSync(file) ? copyFile(file, this.#draft) : writeFile(this.#draft, "", OWN));
      }
      await appendFile(this.#draft, textOf([...entries, line]));
      drafted = { file, upTo: number };
    }
    if (drafted) await this.#publish(drafted);
  }

  async #publish({ file, upTo }: { file: string; upTo: number }): Promise<void> {
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    await syncPath(this.#draft);
    await rename(this.#draft, file);
    await syncPath(this.#folder);
    await this.#setMark(upTo);
  }

  async #setMark(number: number): Promise<void> {
    await writeFile(this.#draft, `${number}\n`, OWN);
    await rename(this.#draft, this.#mark);
  }

  /** By name. */
  async names(): Promise<string[]> {
    return existsSync(this.#folder) ? (await readdir(this.#folder)).sort() : [];
  }

  async *sections(name: string): AsyncGenerator<Section> {
    const place = this.placeOf(name);
    let entries: string[] = [];
    for await (const line of linesOf(join(this.#folder, name))) {
      if (isSealLine(line)) {
        yield { place, entries, seal: line };
        entries = [];
      } else if (entries.length < 2 * ENTRIES_IN_A_SEAL) entries.push(line);
    }
    if (entries.length > 0) yield { place, entries };
  }
}

async function holds(file: string, wanted: string): Promise<boolean> {
  if (existsSync(file)) for await (const line of linesOf(file)) if (line === wanted) return true;
  return false;
}

/** Unlike readline, it takes a carriage return for a change. */
async function* linesOf(file: string): AsyncGenerator<string> {
  let rest = "";
  for await (const chunk of createReadStream(file, "utf8")) {
    const lines = (rest + chunk).split("\n");
    rest = (lines.pop() as string).slice(0, LONGEST_LINE);
    yield* lines;
  }
  if (rest !== "") yield rest;
}
