import { DataError, type FaultyRecord, type FormatTarget } from "@millrace/sdk";
import { type Fields, isFields } from "@millrace/sdk/json";

/** What is wrong with one record, in an input or output that can go on. */
export class RecordFault extends Error {}

/** For what belongs to no record, and so cannot be set aside. */
export function ofTheWhole<Result>(what: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof RecordFault ? new DataError(`in ${what}, ${error.message}`) : error;
  }
}

const MAX_CONTENT = 65_536;

export function faulty(line: number, fault: string, content: string, value?: unknown): FaultyRecord {
  return { line, fault, content: content.length > MAX_CONTENT ? `${content.slice(0, MAX_CONTENT)}…` : content, value };
}

/** A partner's text as a message shows it. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

export function setField(fields: Fields, name: string, value: unknown): void {
  if (name !== "__proto__") fields[name] = value;
  else Object.defineProperty(fields, name, { value, enumerable: true, writable: true, configurable: true });
}

/** A mapping gives a list of one as the item itself, and an empty one as nothing. */
export function asList(value: unknown): readonly unknown[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

export function fieldsOf(value: unknown, what = "the record"): Fields {
  if (isFields(value)) return value;
  throw new RecordFault(`${what} is ${Array.isArray(value) ? "a list" : "a single value"}. Map it to named fields`);
}

/** Text that is made a record at a time. A call of `record` that throws a `RecordFault` must have changed nothing. */
export interface Document {
  record(value: unknown): string;
  end(): string;
}

const LONGEST_CHUNK = 1_000_000;

export async function* render(
  batches: AsyncIterable<readonly unknown[]>,
  target: FormatTarget,
  document: Document,
  encode: (text: string) => Uint8Array = Buffer.from,
): AsyncGenerator<Uint8Array> {
  for await (const records of batches) {
    let text = "";
    for (let index = 0; index < records.length; index++) {
      try {
        text += document.record(records[index]);
      } catch (error) {
        if (!(error instanceof RecordFault)) throw error;
        target.reject(index, error.message);
      }
      if (text.length < LONGEST_CHUNK) continue;
      yield encode(text);
      text = "";
    }
    if (text) yield encode(text);
  }
  const last = document.end();
  if (last) yield encode(last);
}
