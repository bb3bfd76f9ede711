import { open } from "node:fs/promises";
import { dirname } from "node:path";
import { syncPath } from "../sync-path.ts";
import { readBlob } from "./reader.ts";
import { type BlobContent, CHUNK, type Shelf, SMALL_BLOB } from "./shelf.ts";

const EMPTY = Buffer.alloc(0);

/** Makes one blob, and holds two chunks of it at most. Await each `write` before the next. */
export class BlobWriter {
  size = 0;
  readonly #shelf: Shelf;
  #buffer = EMPTY;
  #used = 0;
  #chunks = 0;
  #draft: ReturnType<Shelf["draft"]> | undefined;
  #storing: Promise<void> | undefined;

  constructor(shelf: Shelf) {
    this.#shelf = shelf;
  }

  /** Gives a promise only if there is something to wait for. */
  write(bytes: Uint8Array): Promise<void> | undefined {
    if (this.#used + bytes.length >= CHUNK) return this.#spill(bytes);
    this.#append(bytes);
    return undefined;
  }

  /** The blob is on disk then, unless it is small enough to go into a commit as it is. */
  async finish(): Promise<BlobContent> {
    const { size } = this;
    if (size <= SMALL_BLOB) return { size, content: this.#buffer.toString("base64", 0, size) };
    if (this.#used > 0) await this.#flush();
    await this.#storing;
    const { id, file } = await (this.#draft as ReturnType<Shelf["draft"]>);
    if (file) await syncPath(file);
    if (file && process.platform !== "win32") await syncPath(dirname(file));
    return { size, id };
  }

  /** Finishes a blob that is only to be read back. The shelf would not find it, since no commit has kept it. */
  async finishAsScratch(): Promise<AsyncIterable<Buffer>> {
    const blob = await this.finish();
    const place = await this.#draft;
    const shelf = { locate: async () => place ?? null, chunk: (id: number, at: number) => this.#shelf.chunk(id, at) };
    return { [Symbol.asyncIterator]: () => readBlob(shelf, blob) };
  }

  /** Does nothing to a blob that a commit has kept. If it fails, the draft is swept later. */
  async discard(): Promise<void> {
    const draft = this.#draft;
    if (!draft) return;
    await Promise.allSettled([this.#storing]);
    await Promise.allSettled([draft.then(({ id }) => this.#shelf.discard(id))]);
  }

  #append(bytes: Uint8Array): void {
    const needed = this.#used + bytes.length;
    if (needed > this.#buffer.length) {
      const larger = Buffer.allocUnsafe(this.#chunks > 0 ? CHUNK : Math.min(CHUNK, needed + this.#buffer.length));
      this.#buffer.copy(larger, 0, 0, this.#used);
      this.#buffer = larger;
    }
    this.#buffer.set(bytes, this.#used);
    this.#used = needed;
    this.size += bytes.length;
  }

  async #spill(bytes: Uint8Array): Promise<void> {
    for (let at = 0; at < bytes.length; ) {
      const piece = bytes.subarray(at, at + CHUNK - this.#used);
      at += piece.length;
      this.#append(piece);
      if (this.#used === CHUNK) await this.#flush();
    }
  }

  /** Waits for the chunk before, so that the next is filled while this one is stored. */
  async #flush(): Promise<void> {
    await this.#storing;
    this.#storing = this.#store(this.#chunks++, this.#buffer.subarray(0, this.#used));
    this.#storing.catch(() => "the next flush, or the end, throws it");
    this.#buffer = EMPTY;
    this.#used = 0;
  }

  async #store(number: number, chunk: Buffer): Promise<void> {
    this.#draft ??= this.#shelf.draft();
    const { id, file } = await this.#draft;
    await this.#shelf.extend(id, number, file ? undefined : chunk.toString("base64"));
    if (!file) return;
    const handle = await open(file, number === 0 ? "w" : "a", 0o600);
    await handle.appendFile(chunk).finally(() => handle.close());
  }
}
