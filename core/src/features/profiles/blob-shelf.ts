import { rm } from "node:fs/promises";
import type { Shelf } from "../../blobs/shelf.ts";
import { blobFile, makeBlobFolder } from "../../store/blobs/folder.ts";
import type { RetentionStep } from "../services/index.ts";
import type { ProfileStore } from "./operations.ts";

const SWEEP_BATCH = 500;

/** The node's own way to blobs. Large ones are files in `folder`; without one, they are chunks in the database. */
export class BlobShelf implements Shelf {
  readonly #store: ProfileStore;
  readonly #folder: string | undefined;
  readonly #sweepSoon: () => void;
  #dumps = 0;

  constructor(store: ProfileStore, folder: string | undefined, sweepSoon: () => void) {
    this.#store = store;
    this.#folder = folder;
    this.#sweepSoon = sweepSoon;
  }

  /** The row comes before the file and goes after it, so no file is ever unknown to the sweep. */
  async draft(): Promise<{ id: number; file?: string }> {
    const id = await this.#store.draftBlob();
    if (this.#folder) await makeBlobFolder(this.#folder);
    return { id, file: this.#fileOf(id) };
  }

  async extend(id: number, number: number, content?: string): Promise<void> {
    if (!(await this.#store.extendBlob({ id, number, content })))
      throw new Error(`blob ${id} was given up before it was whole`);
  }

  /** Without an id: every draft, which only a node that has its database to itself may ask. */
  async discard(id?: number): Promise<void> {
    if ((await this.#store.discardDrafts(id === undefined ? undefined : [id])) > 0) this.#sweepSoon();
  }

  async locate(id: number): ReturnType<Shelf["locate"]> {
    const blob = await this.#store.findBlob(id);
    if (!blob) return null;
    return "content" in blob ? blob : { file: this.#fileOf(id) };
  }

  chunk(id: number, number: number): Promise<string | null> {
    return this.#store.findBlobChunk(id, number);
  }

  /** A dump reads the files that its snapshot has, so none is deleted until it has ended. */
  keepFilesUntil(over: AbortSignal): void {
    if (!this.#folder || over.aborted) return;
    this.#dumps++;
    over.addEventListener("abort", () => this.#dumps--, { once: true });
  }

  readonly sweep: RetentionStep = {
    name: "blobs",
    hasExpired: async () => this.#dumps === 0 && (await this.#store.dueBlobs(1)).length > 0,
    removeSome: async () => {
      const due = await this.#store.dueBlobs(SWEEP_BATCH);
      if (due.length === 0 || this.#dumps > 0) return 0;
      for (const { id, large } of due) if (large && this.#folder) await rm(blobFile(this.#folder, id), { force: true });
      return this.#store.deleteBlobs(due.map(({ id }) => id));
    },
  };

  #fileOf(id: number): string | undefined {
    return this.#folder && blobFile(this.#folder, id);
  }
}
