/** Phases 2, 3 and 5, through which the records stream together. */
import { DataError, type FormatSource, type FormatWriter } from "@millrace/sdk";
import { stringifyJson } from "@millrace/sdk/json";
import type { Rejection } from "../protocol.ts";
import type { Entry } from "./entry.ts";
import { dataFault, inPhase } from "./fault.ts";
import { batchMapper, type Mapped } from "./map.ts";
import { parsed } from "./parse.ts";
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

export interface Written {
  contentType: string;
  extension: string;
}

export async function convert(
  work: Work,
  bytes: AsyncIterable<Uint8Array>,
  outlets: Outlets,
  picks?: Set<string>,
): Promise<Written> {
  const { job, offers, spec, meter } = work;
  const { counts } = meter;
  const { format = JSON_FORMAT } = spec;
  const writer = loaded(offers.formats.get(format.format)?.writer, "format", format.format);
  const options = await optionsOf(job, writer, "format", format);
  const rejects = new Rejects(work);
  const mapBatch = batchMapper(work, rejects);
  let current: Mapped = { values: [], entries: [] };
  const refused = new Set<number>();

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
      for await (const batch of await parsed(work, bytes, outlets.decodedAs, picks)) {
        job.signal.throwIfAborted();
        meter.enter("map");
        current = await mapBatch(batch);
        meter.enter("format");
        const documents = outlets.documents ? await documentsOf(writer, options, current, reject) : [];
        if (refused.size > 0) dropRefused(documents);
        if (current.values.length > 0) yield current.values;
        if (refused.size > 0) dropRefused(documents);

        const { values } = current;
        counts.mapped += values.length;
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
      for await (const chunk of writer.write(batches(), options, { reject })) {
        counts.bytesWritten += chunk.length;
        await outlets.result(chunk);
      }
    }
  } catch (error) {
    throw inPhase("format", error);
  }
  return { contentType: writer.contentType(options), extension: writer.extension };
}

const linesOf = (values: unknown[], documents: string[]): string =>
  values.map((value, at) => `[${stringifyJson(value)}${documents.length > 0 ? `,"${documents[at]}"` : ""}]\n`).join("");

/** Each record as a document of its own, in base64. */
async function documentsOf(
  writer: FormatWriter,
  options: unknown,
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
      for await (const chunk of writer.write(alone(value), options, { reject: refuse })) chunks.push(chunk);
    } catch (error) {
      if ((error as Error)?.name !== "DataError") throw error;
      reject(index, (error as Error).message);
    }
    documents.push(Buffer.concat(chunks).toString("base64"));
  }
  return documents;
}
