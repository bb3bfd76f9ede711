import { closeSync, fstatSync, mkdirSync, openSync, renameSync, writeSync } from "node:fs";
import { join } from "node:path";

/** Appends lines to an open file. One that cannot be written, as on a full disk, is dropped. Answers with the bytes. */
export function lineWriter(descriptor: () => number): (line: string) => number {
  let midLine = false;
  return (line) => {
    const bytes = Buffer.from(midLine ? `\n${line}` : line);
    try {
      const written = writeSync(descriptor(), bytes);
      midLine = written < bytes.length;
      return written;
    } catch {
      // Nothing was written, and the next line tries again.
      return 0;
    }
  };
}

/** A node's own copy of its log, `<node>.log`. */
export class LogFile {
  readonly folder: string;
  /** In bytes. */
  size = 0;
  readonly #node: string;
  readonly #append = lineWriter(() => this.#open());
  #descriptor: number | undefined;

  constructor(folder: string, node: string) {
    this.folder = folder;
    this.#node = node;
  }

  write(line: string): void {
    const written = this.#append(line);
    this.size += written;
  }

  /** Renames it to `<node>.<instant>.log`, unless it is empty. The next line begins a new one. */
  setAside(): void {
    const { size, nlink } = fstatSync(this.#open());
    const stamp = new Date().toISOString().replace(/[-:.]/g, "");
    if (size > 0 && nlink > 0) renameSync(this.#path(""), this.#path(`.${stamp}`));
    this.close();
    this.#open();
  }

  /** Another line opens it again. */
  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  #path(stamp: string): string {
    return join(this.folder, `${this.#node}${stamp}.log`);
  }

  #open(): number {
    if (this.#descriptor === undefined) {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      this.#descriptor = openSync(this.#path(""), "a", 0o600);
      this.size = fstatSync(this.#descriptor).size;
    }
    return this.#descriptor;
  }
}
