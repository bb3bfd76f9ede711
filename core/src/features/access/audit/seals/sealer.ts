import type { AccessStore } from "../../operations.ts";
import type { SealRecord } from "./queries.ts";
import { dayOf, hashOf, lineOf, type SigningKey, sealLine } from "./seal.ts";

export const ENTRIES_IN_A_SEAL = 200;
/** Below every id, so that the first seal also covers an entry that is slipped in before the first. */
export const START = Number.MIN_SAFE_INTEGER;

/** Seals the next entries that are of one day, and answers with their number. Days never go back, or past `now`. */
export async function sealSome(store: AccessStore, key: SigningKey, now: number): Promise<number> {
  const last = await store.lastSeal();
  const entries = await store.auditAfter(last?.lastId ?? START, ENTRIES_IN_A_SEAL);
  const days = entries.map(({ at }) => [dayOf(Math.min(at, now)), last?.day ?? ""].sort()[1] as string);
  const [day] = days;
  if (day === undefined) return 0;
  const end = days.findIndex((each) => each > day);
  const sealed = end < 0 ? entries : entries.slice(0, end);

  const [number, lastId] = [(last?.number ?? 0) + 1, sealed.at(-1)?.id as number];
  const hash = hashOf(sealed.map(lineOf));
  const previous = last ? hashOf([last.line]) : null;
  const line = sealLine({ seal: number, day, entries: sealed.length, lastId, hash, previous }, key);
  await store.addSeal({ number, day, lastId, line });
  return sealed.length;
}

/** A seal, with the lines of the entries that stand before it. */
export interface Section {
  /** Where it is, for a finding. */
  place: string;
  entries: string[];
  /** Absent for lines at the end of a file, which no seal follows. */
  seal?: string;
}

/** The seals above one number and up to another, with the entries that the database has for them now. */
export async function* storedSections(
  store: AccessStore,
  after: number,
  upTo: number,
): AsyncGenerator<Section & SealRecord> {
  let last = after > 0 ? await store.lastSeal(after) : undefined;
  for (
    let page = await store.sealsAfter(after, 100);
    page.length > 0;
    page = await store.sealsAfter(last?.number as number, 100)
  ) {
    for (const seal of page) {
      if (seal.number > upTo) return;
      const entries = await store.auditAfter(last?.lastId ?? START, 2 * ENTRIES_IN_A_SEAL, seal.lastId);
      yield { ...seal, place: "database", entries: entries.map(lineOf), seal: seal.line };
      last = seal;
    }
  }
}
