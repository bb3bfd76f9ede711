import { PermanentError } from "@millrace/sdk";
import { Zip, ZipDeflate } from "fflate";

/** fflate does not write ZIP64, and would let a size wrap round. */
const MOST_BYTES = 4000 * 2 ** 20;
/** A zip's dates run from 1980, and fflate's to 2099. */
const DATES = [new Date(1980, 0, 2).getTime(), new Date(2099, 0, 1).getTime()] as const;

export interface FileToZip {
  name: string;
  modified: number;
  bytes: AsyncIterable<Uint8Array>;
}

export async function* zipped(files: Iterable<FileToZip>): AsyncGenerator<Uint8Array> {
  const packed: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    packed.push(chunk);
  });
  let size = 0;
  for (const { name, modified, bytes } of files) {
    const entry = new ZipDeflate(name, { level: 6 });
    entry.mtime = Math.min(Math.max(modified, DATES[0]), DATES[1]);
    zip.add(entry);
    for await (const chunk of bytes) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new PermanentError("a zip that is written may hold 4,000 MB. Use gzip");
      entry.push(chunk);
      yield* packed.splice(0);
    }
    entry.push(new Uint8Array(), true);
  }
  zip.end();
  yield* packed;
}
