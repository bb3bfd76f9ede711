import { crc32 } from "node:zlib";
import { DataError } from "@millrace/sdk";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import { MAX_PACKING, MAX_WORKBOOK, SMALL_PART, tooLong } from "../limits.ts";
import { quoted } from "../record.ts";
import { decode } from "../text/decode.ts";
import { declaredEncoding, scan, type Visitor } from "../xml/scan.ts";

const MAX_ENTRIES = 10_000;
/** How the container of .xls files, and of workbooks with a password, starts. */
const COMPOUND_FILE = "d0cf11e0";
const MEND = "Split it, or send it as CSV";

export function damaged(cause: unknown): DataError {
  if (cause instanceof DataError) return cause;
  return new DataError(`the workbook is damaged: ${cause instanceof Error ? cause.message : cause}. Save it again`);
}

/** The parts of a workbook. It is held in memory, packed, since a zip file's directory is at its end. */
export class Archive {
  private constructor(
    private readonly zip: ZipFile,
    private readonly entries: Map<string, Entry>,
    private readonly size: number,
  ) {}

  static async open(bytes: AsyncIterable<Uint8Array>): Promise<Archive> {
    const file = await whole(bytes);
    if (file.toString("hex", 0, 4) === COMPOUND_FILE) {
      throw new DataError("the input is an old .xls file, or has a password. Save it as .xlsx with none");
    }
    if (file.toString("latin1", 0, 2) !== "PK") {
      throw new DataError(`the input is ${file.length === 0 ? "empty" : "not an .xlsx workbook. Check parse.format"}`);
    }
    try {
      const zip = await yauzl.fromBufferPromise(file);
      if (zip.entryCount > MAX_ENTRIES) throw new DataError(`the workbook is past the limit of ${MAX_ENTRIES} parts`);
      const entries = new Map<string, Entry>();
      for await (const entry of zip.eachEntry()) entries.set(entry.fileName.toLowerCase(), entry);
      return new Archive(zip, entries, file.length);
    } catch (error) {
      throw damaged(error);
    }
  }

  /** Shows a part to a visitor, and yields after each piece. The zip reader stops a part that outgrows its stated size. */
  async *scan(path: string, limit: number, visitor: Visitor): AsyncGenerator<void> {
    const entry = this.entries.get(path.toLowerCase());
    if (!entry) throw new DataError(`the input is not an .xlsx workbook: it has no part ${quoted(path)}`);
    const part = `the workbook's part ${quoted(path)}`;
    if (entry.uncompressedSize > Math.max(SMALL_PART, Math.min(entry.compressedSize, this.size) * MAX_PACKING)) {
      throw new DataError(`${part} unpacks past the limit of ${MAX_PACKING} times its size, as a zip bomb does`);
    }
    if (entry.uncompressedSize > limit) throw tooLong(`${part}, unpacked,`, limit, undefined, MEND);
    try {
      yield* scan(decode(this.unpack(entry), {}, {}, declaredEncoding), visitor);
    } catch (error) {
      // A line of the part's XML would be taken for a row.
      throw error instanceof DataError ? new DataError(`in ${part}, ${error.message}`) : error;
    }
  }

  async visit(path: string, limit: number, visitor: Visitor): Promise<void> {
    for await (const _ of this.scan(path, limit, visitor));
  }

  private async *unpack(entry: Entry): AsyncGenerator<Uint8Array> {
    let sum = 0;
    try {
      for await (const chunk of await this.zip.openReadStreamPromise(entry)) {
        sum = crc32(chunk, sum);
        yield chunk;
      }
    } catch (error) {
      throw damaged(error);
    }
    if (sum !== entry.crc32) throw damaged("a checksum is wrong");
  }
}

async function whole(bytes: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > MAX_WORKBOOK) throw tooLong("the workbook", MAX_WORKBOOK, undefined, MEND);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
