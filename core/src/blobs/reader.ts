import { open } from "node:fs/promises";
import { type BlobContent, CHUNK, type Shelf } from "./shelf.ts";

const gone = (id: number): Error => new Error(`the stored data (blob ${id}) is missing, or shorter than it was`);

/** The file is not kept open, so a reader that walks away leaves nothing behind. */
export async function readChunk(file: string, number: number, length: number): Promise<Buffer> {
  const handle = await open(file, "r");
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, number * CHUNK);
    return buffer.subarray(0, bytesRead);
  } finally {
    await handle.close();
  }
}

/** A blob's bytes from the offset `from`, read one chunk ahead of their use. */
export async function* readBlob(
  shelf: Pick<Shelf, "locate" | "chunk">,
  blob: BlobContent,
  from = 0,
): AsyncGenerator<Buffer> {
  const place: Awaited<ReturnType<Shelf["locate"]>> = "content" in blob ? blob : await shelf.locate(blob.id);
  if (place?.content !== undefined) {
    yield Buffer.from(place.content, "base64").subarray(from);
    return;
  }
  const { id, size } = blob as Extract<BlobContent, { id: number }>;
  if (!place) throw gone(id);
  const { file } = place as { file?: string };

  async function load(number: number): Promise<Buffer> {
    const length = Math.min(CHUNK, size - number * CHUNK);
    const chunk = file
      ? await readChunk(file, number, length)
      : Buffer.from((await shelf.chunk(id, number)) ?? "", "base64");
    if (chunk.length !== length) throw gone(id);
    return chunk;
  }

  let ahead: Promise<Buffer> | undefined;
  for (let number = Math.floor(from / CHUNK); number * CHUNK < size; number++) {
    const chunk = await (ahead ?? load(number));
    ahead = (number + 1) * CHUNK < size ? load(number + 1) : undefined;
    ahead?.catch(() => "thrown when its turn comes");
    yield chunk.subarray(Math.max(0, from - number * CHUNK));
  }
}

/** The lines of a blob in which each ends with a line feed, in batches. */
export async function* readLines(shelf: Shelf, blob: BlobContent, from = 0): AsyncGenerator<string[]> {
  let unfinished: Buffer[] = [];
  for await (const chunk of readBlob(shelf, blob, from)) {
    const end = chunk.lastIndexOf(10);
    if (end >= 0) {
      yield Buffer.concat([...unfinished, chunk.subarray(0, end)])
        .toString()
        .split("\n");
      unfinished = [];
    }
    unfinished.push(chunk.subarray(end + 1));
  }
}
