/** Phase 2. */

import type { FormatSource, ReadRecord } from "@millrace/sdk";
import type { ProfileSpec } from "../spec.ts";
import { type Columns, columnsOf, respelled, respellings } from "./columns.ts";
import type { Entry } from "./entry.ts";
import { dataFault } from "./fault.ts";
import { grouped, groupingOf } from "./group.ts";
import type { Part } from "./input.ts";
import { loaded, optionsOf } from "./plan.ts";
import type { Work } from "./work.ts";

const columnsBySpec = new WeakMap<ProfileSpec, Columns | undefined>();

/** A part's records, in batches. With `isPicked`, only those of some rows. */
export async function parsed(
  { job, offers, spec, source }: Work,
  { bytes, name, contentType }: Part,
  decodedAs: FormatSource["decodedAs"],
  isPicked?: (row: Entry) => boolean,
): Promise<AsyncIterable<Entry[]>> {
  const parse = spec.parse as NonNullable<ProfileSpec["parse"]>;
  if (/^multipart\/form-data/i.test(contentType ?? "") && !parse.format.includes("."))
    throw dataFault(
      "parse",
      {},
      "the input is a multipart form. Send the file itself as the body, as `curl --data-binary @file` does",
    );
  const reader = loaded(offers.formats.get(parse.format)?.reader, "format", parse.format);
  const options = await optionsOf(job, reader, "parse", parse);
  if (!columnsBySpec.has(spec)) columnsBySpec.set(spec, columnsOf(spec));

  const records = reader.read(bytes, options, { name, charset: source.charset, decodedAs });
  const rows = numbered(records, columnsBySpec.get(spec), isPicked);
  return parse.groupBy === undefined ? rows : grouped(rows, groupingOf(parse.groupBy));
}

async function* numbered(
  batches: AsyncIterable<ReadRecord[]>,
  columns: Columns | undefined,
  isPicked: ((row: Entry) => boolean) | undefined,
): AsyncGenerator<Entry[]> {
  let [record, lastLine, nth] = [0, 0, 0];
  let changes: Map<string, string> | undefined;
  for await (const batch of batches) {
    let entries = batch.map((read): Entry => {
      const { line, value, fault } = read;
      nth = line === lastLine ? nth + 1 : 0;
      lastLine = line;
      return { record: ++record, line, nth, value, fault, content: fault === undefined ? undefined : read.content };
    });
    if (columns && !changes) {
      const sound = entries.find(({ fault }) => fault === undefined);
      changes = sound && respellings(columns, sound);
    }
    if (isPicked) entries = entries.filter(isPicked);
    if (changes?.size) for (const entry of entries) entry.value = respelled(entry.value, changes);
    if (entries.length > 0) yield entries;
  }
}

/** A replay crosses off each place as it comes to it. */
export function checkAllPicked(picks: Set<string> | undefined): void {
  const [missed] = picks ?? [];
  if (missed === undefined) return;
  const message =
    "a rejected record began here, and this version of the profile reads none. Restart the first job instead";
  throw dataFault("parse", { line: Number.parseInt(missed, 10) }, message);
}
