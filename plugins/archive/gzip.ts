import { Readable, type Transform } from "node:stream";
import { createGunzip, createGzip } from "node:zlib";
import { checkUnpacked, damaged } from "./limits.ts";
import type { Limits } from "./options.ts";

const CHUNK = { chunkSize: 65_536 };

/** What the source throws comes out as it is, and the transform's own errors as `blame` makes them. */
async function* piped(
  bytes: AsyncIterable<Uint8Array>,
  transform: Transform,
  blame = (error: unknown): unknown => error,
): AsyncGenerator<Uint8Array> {
  const source = Readable.from(bytes, { objectMode: false });
  let ofSource: unknown;
  source.on("error", (error) => {
    ofSource = error;
    transform.destroy(error);
  });
  try {
    yield* source.pipe(transform);
  } catch (error) {
    throw ofSource ?? blame(error);
  } finally {
    source.destroy();
  }
}

export const gzipped = (bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> =>
  piped(bytes, createGzip(CHUNK));

/** `size` is that of the packed bytes. */
export async function* gunzipped(
  bytes: AsyncIterable<Uint8Array>,
  size: number,
  limits: Limits,
): AsyncGenerator<Uint8Array> {
  let unpacked = 0;
  for await (const chunk of piped(bytes, createGunzip(CHUNK), damaged)) {
    unpacked += chunk.length;
    checkUnpacked(unpacked, size, limits);
    yield chunk;
  }
}

/** The name inside the file is not used, since it could be any. */
export const gunzippedName = (name: string): string =>
  name.replace(/(?<=.)\.tgz$/i, ".tar").replace(/(?<=.)\.gz(?:ip)?$/i, "");
