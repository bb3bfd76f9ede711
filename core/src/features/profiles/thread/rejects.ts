import type { Phase } from "@millrace/sdk/api";
import { shorten } from "@millrace/sdk/executor/describe-error";
import { stringifyJson } from "@millrace/sdk/json";
import { readLines } from "../../../blobs/reader.ts";
import type { BlobContent, Shelf } from "../../../blobs/shelf.ts";
import type { Rejection } from "../protocol.ts";
import { type Entry, placeOf } from "./entry.ts";
import { dataFault } from "./fault.ts";
import type { Work } from "./work.ts";

const MOST_REJECTED = 100_000;
const LONGEST = { message: 2000, content: 65_536 };

/** Deals with faulty records as `onRecordError` says. */
export class Rejects {
  /** Which of the input's files is being read, and its name. */
  part = -1;
  file: string | undefined;
  readonly #work: Work;
  #unwritten: Rejection[] = [];

  constructor(work: Work) {
    this.#work = work;
  }

  /** Sets the record aside, or throws. */
  add(phase: Phase, entry: Entry, message: string): void {
    const { spec, meter } = this.#work;
    const { record, line, rows = [entry], content = stringifyJson(entry.value) } = entry;
    if (spec.onRecordError === "break") throw dataFault(phase, entry, message);
    if (meter.counts.rejected === MOST_REJECTED)
      throw dataFault(
        phase,
        entry,
        `${message} (${MOST_REJECTED} records were rejected before it, which is the limit)`,
      );
    meter.counts.rejected++;
    this.#unwritten.push({
      record,
      line,
      phase,
      message: shorten(
        this.file === undefined ? message : `in ${JSON.stringify(this.file)}: ${message}`,
        LONGEST.message,
      ),
      content: shorten(content, LONGEST.content),
      places: rows.map((row) => placeOf(row, this.part)),
    });
  }

  /** Those since the last call, in the order of the input. */
  take(): Rejection[] {
    const taken = this.#unwritten;
    this.#unwritten = [];
    return taken.sort((a, b) => a.record - b.record);
  }
}

/** The places of the rows that a replay takes. */
export async function picksIn(shelf: Shelf, rejections: BlobContent): Promise<Set<string>> {
  const picks = new Set<string>();
  for await (const lines of readLines(shelf, rejections))
    for (const line of lines) for (const place of (JSON.parse(line) as Rejection).places) picks.add(place);
  return picks;
}
