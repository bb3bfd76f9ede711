import { createHash } from "node:crypto";
import { constants } from "node:fs";
import { open } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { codeOf } from "./causes.ts";
import type { FoundFile } from "./scan.ts";
import { stampOf, stillFrom } from "./stamp.ts";

export type Readable = Pick<FoundFile, "path" | "stamp" | "target">;

const CHUNK_BYTES = 256 * 1024;
const LONGEST_TICK = 1010;

/** The file is no longer as it was found, or has gone. The next look finds it as it then is. */
export class FileChanged extends Error {
  override readonly name: string = "FileChanged";

  constructor(path: string) {
    super(`${JSON.stringify(path)} changed while it was being taken`);
  }
}

/** A found file's bytes. If they may not be those of its stamp, the stream ends in a `FileChanged`. */
export async function* readFound({ path, stamp, target }: Readable, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
  const handle = await open(target ?? path, flags).catch((error) => {
    throw ["ENOENT", "ELOOP"].includes(codeOf(error) ?? "") ? new FileChanged(path) : error;
  });
  try {
    const stats = await handle.stat();
    if (stampOf(stats) !== stamp) throw new FileChanged(path);
    // A change within the tick of the last would leave the stamp as it is.
    const early = stillFrom(stats) - Date.now();
    if (early > 0 && early <= LONGEST_TICK) await setTimeout(early, undefined, { signal });
    for (let left = stats.size; left > 0; ) {
      signal?.throwIfAborted();
      const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(Math.min(left, CHUNK_BYTES)));
      if (bytesRead === 0) throw new FileChanged(path);
      left -= bytesRead;
      yield buffer.subarray(0, bytesRead);
    }
    if (stampOf(await handle.stat()) !== stamp) throw new FileChanged(path);
  } finally {
    await handle.close();
  }
}

/** SHA-256, in hexadecimal. */
export async function hashOf(bytes: AsyncIterable<Uint8Array>): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of bytes) hash.update(chunk);
  return hash.digest("hex");
}

/** What a found file's content is known by. Keep it with the stamp, and the file need not be read again. */
export const contentHash = (file: Readable, signal?: AbortSignal): Promise<string> => hashOf(readFound(file, signal));
