import { randomUUID } from "node:crypto";
import { closeSync, openSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { crc32 } from "node:zlib";
import { DataError } from "@millrace/sdk";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import { checkUnpacked, damaged, pastLimit } from "./limits.ts";
import type { Limits } from "./options.ts";

export interface ZippedFile {
  /** A relative path that stays inside its folder. */
  name: string;
  size: number;
  /** They can be read more than once. */
  bytes: AsyncIterable<Uint8Array>;
}

export interface OpenZip {
  files: ZippedFile[];
  close(): void;
}

/** What macOS and Windows add to a folder by themselves. */
const LITTER = /(?:^|\/)(?:__MACOSX\/|\._[^/]*$|(?:\.DS_Store|Thumbs\.db|desktop\.ini)$)/i;
const [TYPE_BITS, PIPE, FOLDER, FILE] = [0o170000, 0o010000, 0o040000, 0o100000];
const [STORED, DEFLATED] = [0, 8];
const LONGEST = { path: 1024, name: 255 };

/** A zip's list of files is at its end, so a stream goes to disk first. The copy has no name, and so outlives no crash. */
export async function spooled(bytes: AsyncIterable<Uint8Array>): Promise<number> {
  const path = join(tmpdir(), `millrace-${randomUUID()}`);
  const fd = openSync(path, "wx+", 0o600);
  try {
    unlinkSync(path);
    for await (const chunk of bytes) writeFileSync(fd, chunk);
    return fd;
  } catch (error) {
    closeSync(fd);
    throw error;
  }
}

/** Takes the descriptor over. It checks every entry before any is read, and the reader holds each to its stated size. */
export async function openZip(fd: number, limits: Limits): Promise<OpenZip> {
  const zip = await yauzl.fromFdPromise(fd, { autoClose: false }).catch((error) => {
    closeSync(fd);
    throw damaged(error);
  });
  try {
    if (zip.entryCount > limits.maxFiles)
      throw pastLimit(`the zip has more than the limit of ${limits.maxFiles} entries`, "maxFiles");
    const files = new Map<string, ZippedFile>();
    let unpacked = 0;
    for await (const entry of zip.eachEntry()) {
      const name = posix.normalize(entry.fileName);
      const isLeftOut = name.endsWith("/") || LITTER.test(name);
      const fault = faultOf(entry, name) ?? (!isLeftOut && files.has(name) ? "is there twice" : undefined);
      if (fault) throw new DataError(`the zip's entry ${JSON.stringify(name.slice(0, 200))} ${fault}`);
      if (isLeftOut) continue;
      unpacked += entry.uncompressedSize;
      checkUnpacked(unpacked, zip.fileSize, limits);
      files.set(name, {
        name,
        size: entry.uncompressedSize,
        bytes: { [Symbol.asyncIterator]: () => read(zip, entry) },
      });
    }
    return { files: [...files.values()], close: () => zip.close() };
  } catch (error) {
    zip.close();
    const [, outside] = /^(?:absolute|invalid relative) path: (.{0,200})/s.exec((error as Error).message) ?? [];
    throw outside
      ? new DataError(`the zip's entry ${JSON.stringify(outside)} leads out of its folder`)
      : damaged(error);
  }
}

function faultOf(entry: Entry, name: string): string | undefined {
  const type = (entry.externalFileAttributes >>> 16) & TYPE_BITS;
  // A zip that was made from a pipe calls its one entry "-", and gives it the pipe's type.
  if (![0, FOLDER, FILE].includes(type) && !(type === PIPE && name === "-"))
    return "is a link or a device, and only files are taken";
  if (entry.isEncrypted()) return "has a password. Have it sent with none";
  if (![STORED, DEFLATED].includes(entry.compressionMethod))
    return `is packed by method ${entry.compressionMethod}. Have it packed by deflate`;
  if (name === "." || /\p{Cc}/u.test(name)) return "has no name that a file can have";
  if (name.length > LONGEST.path || name.split("/").some((part) => Buffer.byteLength(part) > LONGEST.name))
    return `is past the limit of ${LONGEST.name} bytes for a name, or ${LONGEST.path} characters for a path`;
  return undefined;
}

async function* read(zip: ZipFile, entry: Entry): AsyncGenerator<Uint8Array> {
  let sum = 0;
  try {
    for await (const chunk of await zip.openReadStreamPromise(entry)) {
      sum = crc32(chunk, sum);
      yield chunk;
    }
    if (sum !== entry.crc32) throw new Error("a checksum is wrong");
  } catch (error) {
    throw damaged(error);
  }
}
