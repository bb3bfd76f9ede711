/** A dump has a large blob as rows of `blob_chunks`, as PostgreSQL does. Here those rows are read from, and become, files. */

import { appendFile, rm, writeFile } from "node:fs/promises";
import { readChunk } from "../../blobs/reader.ts";
import { CHUNK } from "../../blobs/shelf.ts";
import { syncPath } from "../../sync-path.ts";
import { blobFile, makeBlobFolder } from "../blobs/folder.ts";
import type { TableReader, TableWriter } from "../dump/contract.ts";
import type { Value } from "../dump/format.ts";

export const BLOB_CHUNKS = "blob_chunks";
/** A blob that nothing uses does not outlive a restore, and its file may go at any moment. */
export const BLOBS_IN_FILES = "select id, size from blobs where content is null and uses > 0 order by id";

export function readBlobFiles(folder: string, blobs: Value[][]): TableReader {
  function* chunks(): Generator<[id: bigint, number: number, length: number]> {
    for (const [id, size] of blobs as [bigint, bigint][])
      for (let at = 0; at < size; at += CHUNK) yield [id, at / CHUNK, Math.min(CHUNK, Number(size) - at)];
  }
  const walk = chunks();
  let next: [id: bigint, number: number, length: number] | undefined;
  return {
    async sizes() {
      next = walk.next().value;
      return next ? [next[2]] : [];
    },
    async rows() {
      const [id, number, length] = next as NonNullable<typeof next>;
      const chunk = await readChunk(blobFile(folder, id), number, length);
      if (chunk.length < length) throw new Error(`${blobFile(folder, id)} is shorter than it was written`);
      return [[id, number, chunk]];
    },
  };
}

/** The chunks of a blob come in their order. */
export function writeBlobFiles(folder: string): TableWriter {
  const files = new Set<string>();
  return {
    async add(rows) {
      await makeBlobFolder(folder);
      for (const [id, , content] of rows) {
        if (!Number.isSafeInteger(id)) throw new Error("the dump is damaged: a blob's id is not a number");
        const file = blobFile(folder, id as number);
        const write = files.has(file) ? appendFile : writeFile;
        files.add(file);
        await write(file, content as Uint8Array, { mode: 0o600 });
      }
    },
    async sync() {
      for (const file of files) await syncPath(file);
      if (files.size > 0 && process.platform !== "win32") await syncPath(folder);
    },
    async undo() {
      for (const file of files) await rm(file, { force: true });
    },
  };
}
