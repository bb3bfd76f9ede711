import { createReadStream } from "node:fs";

/** A node refuses a larger body. */
const MAX_MEGABYTES = 10;

export const sourceOf = (file: string): string => (file === "-" ? "standard input" : file);

/** A UTF-8 file, or stdin for `-`. `namedBy` is what to check if it cannot be read. */
export async function readText(file: string, namedBy = "its path"): Promise<string> {
  return decode(await readBytes(file, namedBy), sourceOf(file));
}

async function readBytes(file: string, namedBy: string): Promise<Uint8Array> {
  const source = sourceOf(file);
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of file === "-" ? process.stdin : createReadStream(file)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_MEGABYTES * 2 ** 20) break;
    }
  } catch (error) {
    throw new Error(`${source} cannot be read (${(error as Error).message}). Check ${namedBy}.`);
  }
  if (size <= MAX_MEGABYTES * 2 ** 20) return Buffer.concat(chunks);
  throw new Error(`${source} is larger than ${MAX_MEGABYTES} MB. Split it, or give the job the data's location.`);
}

function decode(bytes: Uint8Array, source: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${source} is not UTF-8 text. Save it with the encoding UTF-8.`);
  }
}
