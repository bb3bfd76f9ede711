import type { AuditVerdict } from "@millrace/sdk/api";
import type { AccessStore } from "../../operations.ts";
import type { DayFiles } from "./day-files.ts";
import { hashOf, readSeal, type Seal } from "./seal.ts";
import { type Section, START, storedSections } from "./sealer.ts";

const MOST_FINDINGS = 100;
const DAY_FILE = /^\d{4}-\d\d-\d\d\.ndjson$/;

/** What a copy has under one seal's number. */
interface Held {
  place: string;
  day: string;
  /** Of the seal's line. */
  hash: string;
  /** Whether its entries are those that were sealed. If not, it has their ids and hashes. */
  damaged?: Summary;
}
type Summary = [id: string | undefined, hash: string][];
type Say = (place: string, message: string) => void;

const summaryOf = (entries: string[]): Summary =>
  entries.map((line) => [/^\{"id":"(-?\d+)"/.exec(line)?.[1], hashOf([line])]);
const sealsNamed = (from: number, to: number): string =>
  from === to ? `seal ${from} is` : `seals ${from} to ${to} are`;

/** How entries differ from those that were sealed. */
function differences(sealed: Summary, found: Summary): string[] {
  const left = new Map(sealed);
  const said = found.flatMap(([id, hash]) => {
    const was = left.get(id);
    left.delete(id);
    if (was === undefined) return [id === undefined ? "a line that is no entry was added" : `entry ${id} was added`];
    return was === hash ? [] : [`entry ${id} was changed`];
  });
  said.push(...[...left.keys()].map((id) => `entry ${id} was removed`));
  return said.length > 0 ? said : [`entries ${sealed[0]?.[0]} to ${sealed.at(-1)?.[0]} were reordered`];
}

/** Checks one copy by itself: signatures, the chain and the entries' hashes. */
async function checkCopy(sections: AsyncIterable<Section>, trusted: string[], say: Say): Promise<Map<number, Held>> {
  const held = new Map<number, Held>();
  const knownKeys = new Set(trusted);
  let last: (Seal & { line: string }) | undefined;
  let damages = 0;
  for await (const { place, entries, seal: line } of sections) {
    const seal = line && readSeal(line);
    if (!seal) {
      const where = last ? `after seal ${last.seal}` : "at the start";
      say(
        place,
        line
          ? `the seal ${where} was changed: its signature is wrong`
          : `${entries.length} lines ${where} have no seal`,
      );
      continue;
    }
    const number = seal.seal;
    if (!knownKeys.has(seal.key))
      say(place, `seal ${number} is signed by ${seal.key}, which is not this database's key. If it once was, trust it`);
    knownKeys.add(seal.key);
    if (place !== "database" && !place.endsWith(`${seal.day}.ndjson`))
      say(place, `seal ${number} belongs to ${seal.day}`);
    if (number <= (last?.seal ?? 0)) say(place, `seal ${number} is out of order, or repeated`);
    else if (number === (last?.seal ?? 0) + 1 && seal.previous !== (last ? hashOf([last.line]) : null))
      say(place, `seal ${number} was not made after the seal before it`);
    const intact = seal.hash === hashOf(entries);
    const damaged = intact ? undefined : damages++ < MOST_FINDINGS ? summaryOf(entries) : [];
    held.set(number, { place, day: seal.day, hash: hashOf([line]), damaged });
    last = { ...seal, line };
  }
  return held;
}

/** Says which numbers up to `upTo` a copy lacks, a run of them at a time. */
function sayMissing(held: Map<number, Held>, upTo: number, say: (from: number, to: number) => void): void {
  let next = 1;
  for (const number of [...[...held.keys()].sort((a, b) => a - b), upTo + 1]) {
    if (number > next) say(next, number - 1);
    next = number + 1;
  }
}

/** Checks the database and this node's files, each by itself and then against the other. */
export async function verifyAudit(
  store: AccessStore,
  files: DayFiles,
  trusted: string[],
): Promise<Omit<AuditVerdict, "key" | "node">> {
  const findings: AuditVerdict["findings"] = [];
  const say: Say = (place, message) => void (findings.length < MOST_FINDINGS && findings.push({ place, message }));
  const head = await store.lastSeal();
  await files.catchUp(store);
  const upTo = Math.max(head?.number ?? 0, await files.written());

  const names = await files.names();
  for (const name of names) if (!DAY_FILE.test(name)) say(files.placeOf(name), "this file was added");
  async function* inFiles(): AsyncGenerator<Section> {
    for (const name of names.filter((each) => DAY_FILE.test(each))) {
      let isEmpty = true;
      for await (const section of files.sections(name)) {
        isEmpty = false;
        yield section;
      }
      if (isEmpty) say(files.placeOf(name), "this file is empty");
    }
  }
  let entries = 0;
  async function* inDatabase(): AsyncGenerator<Section> {
    for await (const section of storedSections(store, 0, upTo)) {
      entries += section.entries.length;
      yield section;
    }
  }
  const stored = await checkCopy(inDatabase(), trusted, say);
  const filed = await checkCopy(inFiles(), trusted, say);

  const highest = [...filed.keys()].reduce((a, b) => Math.max(a, b), upTo);
  sayMissing(stored, highest, (from, to) => say("database", `${sealsNamed(from, to)} missing`));
  sayMissing(filed, highest, (from, to) => {
    const day = stored.get(from)?.day;
    const gone = day && !names.includes(`${day}.ndjson`) ? "this file was removed: " : "";
    say(files.placeOf(day && `${day}.ndjson`), `${gone}${sealsNamed(from, to)} missing`);
  });

  /** An intact copy shows what was done to the other. */
  async function explain(
    number: number,
    { place, damaged }: Held,
    other: Held | undefined,
    read: () => Promise<string[]>,
  ): Promise<void> {
    if (!damaged || findings.length >= MOST_FINDINGS) return;
    if (!other || other.damaged) return say(place, `the entries under seal ${number} are not those that were sealed`);
    for (const difference of differences(summaryOf(await read()), damaged)) say(place, difference);
  }
  async function entriesUnder(hash: string, sections: AsyncIterable<Section>): Promise<string[]> {
    for await (const { seal, entries } of sections) if (seal && hashOf([seal]) === hash) return entries;
    return [];
  }
  for (const number of new Set([...stored.keys(), ...filed.keys()])) {
    const [row, file] = [stored.get(number), filed.get(number)];
    const same = row?.hash === file?.hash;
    if (row && file && !same) say(file.place, `seal ${number} is not the one that the database has`);
    if (row)
      await explain(number, row, same ? file : undefined, () =>
        entriesUnder(row.hash, files.sections(`${row.day}.ndjson`)),
      );
    if (file)
      await explain(number, file, same ? row : undefined, () =>
        entriesUnder(file.hash, storedSections(store, number - 1, number)),
      );
  }

  const last = await store.lastSeal(upTo);
  return {
    ok: findings.length === 0,
    findings,
    seals: stored.size,
    files: names.length,
    entries,
    unsealed: await store.countAuditAfter(last?.lastId ?? START),
    head: last ? hashOf([last.line]) : null,
  };
}
