import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";

/**
 * An embedded node's `data/secret-key`. A new key waits beside it until the database has gone over to it, so whenever
 * a crash comes, one of the two opens the database.
 */
export class KeyFile {
  readonly path: string;
  readonly #folder: string;
  readonly #next: string;

  constructor(data: string) {
    this.#folder = data;
    this.path = join(data, "secret-key");
    this.#next = `${this.path}.next`;
  }

  get current(): string | undefined {
    return keyIn(this.path);
  }

  get staged(): string | undefined {
    return keyIn(this.#next);
  }

  stage(key: string): void {
    writeFileSync(this.#next, `${key}\n`, { mode: 0o600, flush: true });
    this.#syncFolder();
  }

  promote(): void {
    renameSync(this.#next, this.path);
    this.#syncFolder();
  }

  discardStaged(): void {
    rmSync(this.#next, { force: true });
  }

  /** Keeps the present key under another name, since it may open dumps that nothing else does. */
  setAside(): void {
    if (this.current) linkSync(this.path, `${this.path}.until-${Date.now()}`);
  }

  #syncFolder(): void {
    // Windows cannot open a folder.
    if (process.platform === "win32") return;
    const folder = openSync(this.#folder, "r");
    try {
      fsyncSync(folder);
    } finally {
      closeSync(folder);
    }
  }
}

const keyIn = (path: string): string | undefined =>
  (existsSync(path) && readFileSync(path, "utf8").trim()) || undefined;
