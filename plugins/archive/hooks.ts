import { type Conversion, DataError, type InputFile, type Output } from "@millrace/sdk";
import { gunzipped, gunzippedName, gzipped } from "./gzip.ts";
import { kindOf } from "./kind.ts";
import type { Limits } from "./options.ts";
import { openZip, spooled } from "./read-zip.ts";
import { zipped } from "./write-zip.ts";

type Source = Conversion["source"];
type Bytes = AsyncIterable<Uint8Array>;

/** By these, a zip is one document: of Office, such as a workbook, or of OpenDocument. */
const DOCUMENT_MARKS = ["[Content_Types].xml", "mimetype"];

export async function unpack(
  source: Source,
  bytes: Bytes,
  limits: Limits,
): Promise<{ files: AsyncIterable<InputFile> } | undefined> {
  const kind = await kindOf(bytes);
  return kind && { files: (kind === "zip" ? inZip : inGzip)(source, bytes, limits) };
}

async function* inGzip({ name, size }: Source, bytes: Bytes, limits: Limits): AsyncGenerator<InputFile> {
  yield { name: name && gunzippedName(name), bytes: { [Symbol.asyncIterator]: () => gunzipped(bytes, size, limits) } };
}

async function* inZip(source: Source, bytes: Bytes, limits: Limits): AsyncGenerator<InputFile> {
  const { files, close } = await openZip(await spooled(bytes), limits);
  try {
    if (files.length === 0) throw new DataError("the zip holds no file");
    yield* files.some(({ name }) => DOCUMENT_MARKS.includes(name)) ? [{ ...source, bytes }] : files;
  } finally {
    close();
  }
}

export function gzip({ bytes, extension }: Output): Output {
  return { bytes: gzipped(bytes), extension: `${extension}.gz`, contentType: "application/gzip" };
}

export function zip({ job, source }: Conversion, { bytes, extension }: Output): Output {
  const stem = gunzippedName(source.name ?? job.id)
    .replace(/(?<=.)\.[^.]*$/s, "")
    .replace(/^\.|[/\\:\p{Cc}]/gu, "_");
  // With no real date, a restart makes the same bytes, by which a channel knows a file that it has written before.
  const entry = { name: `${stem}.${extension}`, modified: new Date(2000, 0, 1).getTime(), bytes };
  return { bytes: zipped([entry]), extension: "zip", contentType: "application/zip" };
}
