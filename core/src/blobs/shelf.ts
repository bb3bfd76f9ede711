/** What the node and a job's thread know of blobs. All of it is JSON, with bytes as base64. */

/** Up to this size, a blob is one row. */
export const SMALL_BLOB = 256 * 1024;
/** A larger one is read and written in pieces of this size. */
export const CHUNK = 2 ** 20;

export type BlobContent = { size: number; content: string } | { size: number; id: number };

/** Where large blobs lie. One with a `file` is read and written there, since the runner shares the node's disk. */
export interface Shelf {
  /** Begins a blob, which is swept unless a commit keeps it. */
  draft(): Promise<{ id: number; file?: string }>;
  /** Asks for room for one more chunk, and stores it unless the draft has a file. */
  extend(id: number, number: number, content?: string): Promise<void>;
  discard(id: number): Promise<void>;
  /** Nothing if it is gone. A blob that has neither content nor a file has chunks. */
  locate(id: number): Promise<{ content?: string; file?: string } | null>;
  chunk(id: number, number: number): Promise<string | null>;
}
