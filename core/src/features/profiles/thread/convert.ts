/** Phases 2, 3 and 5, through which the records stream together. */
import { DataError, type FormatSource, type FormatTarget } from "@millrace/sdk";
import { stringifyJson } from "@millrace/sdk/json";
import type { Rejection } from "../protocol.ts";
import { type Entry, placeOf } from "./entry.ts";
import { dataFault, inFile, inPhase } from "./fault.ts";
import type { Input } from "./input.ts";
import { batchMapper, type Mapped } from "./map.ts";
import { outputOf, type Written } from "./output.ts";
import { checkAllPicked, parsed } from "./parse.ts";
import { loaded, optionsOf } from "./plan.ts";
import { Rejects } from "./rejects.ts";
import type { Work } from "./work.ts";

const JSON_FORMAT = { format: "json" };

/** What a conversion makes, and where that goes. What has no place to go is not made. */
export interface Outlets {
  /** The one document of all the records. */
  result?(bytes: Uint8Array): unknown;
  /** A line for each record, as in `Converted.records`. */
  records?(lines: string): unknown;
  /** Whether those lines have each record's own document. */
  documents?: boolean;
  rejects(rejections: Rejection[]): unknown;
  /** Sees each batch. */
  watch?(parsed: Entry[], mapped: unknown[]): void;
  decodedAs?: FormatSource["decodedAs"];
}

export async function convert(work: Work, { parts }: Input, outlets: Outlets, picks?: Set<string>): Promise<Written> {
  const { job, offers, spec, meter } = work;
  const { counts } = meter;
  const { format = JSON_FORMAT } = spec;
  const writer = loaded(offers.formats.get(format.format)?.writer, "format", format.format);
  const options = await optionsOf(job, writer, "format", format);
  const rejects = new Rejects(work);
  const mapBatch = batchMapper(work, rejects);
  let current: Mapped = { values: [], entries: [] };
  const refused = new Set<number>();

  const plain = { contentType: writer.contentType(options), extension: writer.extension };
  let written: Written = plain;

  async function* documentOf(records: AsyncIterable<unknown[]>, target: FormatTarget): AsyncGenerator<Uint8Array> {
    const { bytes, ...type } = await outputOf(work, { ...plain, bytes: writer.write(records, options, target) });
    written = type;
    yield* bytes;
  }

  async function* entries(): AsyncGenerator<Entry[]> {
    const isPicked = picks && ((row: Entry) => picks.delete(placeOf(row, rejects.part)));
    for await (const part of parts) {
      rejects.part++;
      rejects.file = part.file;
      yield* await parsed(work, part, outlets.decodedAs, isPicked);
      rejects.file = undefined;
    }
    checkAllPicked(picks);
  }

  function reject(index: number, fault: string): void {
    const entry = current.entries[index] as Entry;
    // A replay would deliver the others again.
    if (current.entries[index - 1] === entry || current.entries[index + 1] === entry)
      throw dataFault("format", entry, fault);
    rejects.add("format", entry, fault);
    refused.add(index);
  }

  async function* batches(): AsyncGenerator<unknown[]> {
    meter.enter("parse");
    try {
      for await (const batch of entries()) {
        job.signal.throwIfAborted();
        meter.enter("map");
        current = await mapBatch(batch);
        meter.enter("format");
        const documents = outlets.documents ? await documentsOf(documentOf, current, reject) : [];
        if (refused.size > 0) dropRefused(documents);
        if (current.values.length > 0) yield current.values;
        if (refused.size > 0) dropRefused(documents);

        const { values } = current;
        counts.mapped += values.length;
        if (!outlets.result) for (const each of documents) counts.bytesWritten += Buffer.byteLength(each, "base64");
        outlets.watch?.(batch, values);
        if (outlets.records && values.length > 0) await outlets.records(linesOf(values, documents));
        const rejections = rejects.take();
        if (rejections.length > 0) await outlets.rejects(rejections);
        meter.enter("parse");
      }
    } catch (error) {
      throw inPhase(meter.phase, error);
    }
    meter.enter("format");
  }

  function dropRefused(documents: string[]): void {
    const kept = <Item>(items: Item[]): Item[] => items.filter((_, index) => !refused.has(index));
    current = { values: kept(current.values), entries: kept(current.entries) };
    const left = kept(documents);
    documents.length = 0;
    for (const each of left) documents.push(each);
    refused.clear();
  }

  try {
    if (!outlets.result) for await (const _values of batches());
    else {
      for await (const chunk of documentOf(batches(), { reject })) {
        counts.bytesWritten += chunk.length;
        await outlets.result(chunk);
      }
    }
  } catch (error) {
    throw inFile(rejects.file, inPhase("format", error));
  }
  return written;
}

const linesOf = (values: unknown[], documents: string[]): string =>
  values.map((value, at) => `[${stringifyJson(value)}${documents.length > 0 ? `,"${documents[at]}"` : ""}]\n`).join("");

/** Each record as a document of its own, in base64. */
async function documentsOf(
  documentOf: (records: AsyncIterable<unknown[]>, target: FormatTarget) => AsyncIterable<Uint8Array>,
  { values }: Mapped,
  reject: (index: number, fault: string) => void,
): Promise<string[]> {
  async function* alone(value: unknown): AsyncGenerator<unknown[]> {
    yield [value];
  }
  const refuse = (_index: number, fault: string): never => {
    throw new DataError(fault);
  };
  const documents: string[] = [];
  for (const [index, value] of values.entries()) {
    const chunks: Uint8Array[] = [];
    try {
      for await (const chunk of documentOf(alone(value), { reject: refuse })) chunks.push(chunk);
    } catch (error) {
      if ((error as Error)?.name !== "DataError") throw error;
      reject(index, (error as Error).message);
    }
    documents.push(Buffer.concat(chunks).toString("base64"));
  }
  return documents;
}
