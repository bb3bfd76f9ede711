import type { Conversion, Extension, InputFile } from "@millrace/sdk";
import { BlobWriter } from "../../../blobs/writer.ts";
import { dataFault, inFile, inPhase } from "./fault.ts";
import { hooked, type Work } from "./work.ts";

/** The input, or one of the files that an extension has found in it. */
export interface Part extends InputFile {
  bytes: AsyncIterable<Uint8Array>;
  /** Its name, if it is not the whole input. */
  file?: string;
}

export interface Input {
  parts: Iterable<Part> | AsyncIterable<Part>;
  changed: boolean;
}

export async function* streamOf(bytes: InputFile["bytes"]): AsyncGenerator<Uint8Array> {
  if (bytes instanceof Uint8Array) yield bytes;
  else yield* bytes;
}

/** Whether they can be read only once. */
const isStream = (bytes: InputFile["bytes"]): boolean => "next" in bytes || "pipe" in bytes || "getReader" in bytes;

/** A hook may look at bytes and leave them as they are, so a stream that goes to one is spooled first. */
async function partOf({ calls }: Work, file: InputFile, goesToHook: boolean): Promise<Part> {
  const { bytes } = file;
  if (!goesToHook || !isStream(bytes)) return { ...file, bytes: { [Symbol.asyncIterator]: () => streamOf(bytes) } };
  const writer = new BlobWriter(calls);
  for await (const chunk of streamOf(bytes)) await writer.write(chunk);
  // The node discards the draft when the attempt ends.
  return { ...file, size: writer.size, bytes: await writer.finishAsScratch() };
}

/** The bytes to read, once the extensions have had their say. `open` reads the input from its start. */
export function inputOf(work: Work, open: () => AsyncIterable<Uint8Array>): Promise<Input> {
  const { meter, source } = work;
  async function* counted(): AsyncGenerator<Uint8Array> {
    meter.counts.bytesRead = 0;
    for await (const chunk of open()) {
      meter.counts.bytesRead += chunk.length;
      yield chunk;
    }
  }
  meter.enter("parse");
  const { name, contentType, size } = source;
  return through(work, hooked(work, "beforeParse"), {
    name,
    contentType,
    size,
    bytes: { [Symbol.asyncIterator]: counted },
  });
}

type Hooks = [string, Extension, Conversion][];

async function through(work: Work, hooks: Hooks, given: Part): Promise<Input> {
  let part = given;
  for (const [at, [name, extension, conversion]] of hooks.entries()) {
    const source = { name: part.name, contentType: part.contentType, size: part.size ?? conversion.source.size };
    let verdict: { veto?: string; bytes?: InputFile["bytes"]; files?: AsyncIterable<InputFile> };
    try {
      verdict = Object(await extension.beforeParse?.({ ...conversion, source }, part.bytes));
      if (verdict.bytes) part = await partOf(work, { ...part, bytes: verdict.bytes }, at < hooks.length - 1);
    } catch (error) {
      throw inPhase("parse", error, {}, `the extension ${name}: `);
    }
    if (verdict.veto !== undefined) throw dataFault("parse", {}, `vetoed by ${name}: ${verdict.veto}`);
    if (verdict.files) return { parts: eachThrough(work, hooks.slice(at + 1), verdict.files), changed: true };
  }
  return { parts: [part], changed: part !== given };
}

async function* eachThrough(work: Work, hooks: Hooks, files: AsyncIterable<InputFile>): AsyncGenerator<Part> {
  for await (const file of files) {
    try {
      const part = { ...(await partOf(work, file, hooks.length > 0)), file: file.name };
      yield* (await through(work, hooks, part)).parts;
    } catch (error) {
      throw inFile(file.name, inPhase("parse", error));
    }
  }
}
