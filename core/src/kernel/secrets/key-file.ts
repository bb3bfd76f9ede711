import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";

/** Each database file has a key of its own: a rotation of a shared one would lock the others out. */
export function keyFolderOf(database: string): string {
  const folder = dirname(database);
  return basename(database) === "millrace.db" && basename(folder) === "data" ? folder : `${database}.keys`;
}

/**
 * An embedded node's `secret-key`. A new key waits beside it until the database has gone over to it, so whenever
 * a crash comes, one of the two opens the database.
 */
export class KeyFile {
  readonly path: string;
  readonly #folder: string;
  readonly #next: string;

  constructor(database: string) {
    this.#folder = keyFolderOf(database);
    this.path = join(this.#folder, "secret-key");
    this.#next = `${this.path}.next`;
  }

  get current(): string | undefined {
    return keyIn(this.path);
  }

  get staged(): string | undefined {
    return keyIn(this.#next);
  }

  stage(key: string): void {
    if (mkdirSync(this.#folder, { recursive: true, mode: 0o700 })) syncFolder(dirname(this.#folder));
    writeFileSync(this.#next, `${key}\n`, { mode: 0o600, flush: true });
    syncFolder(this.#folder);
  }

  promote(): void {
    renameSync(this.#next, this.path);
    syncFolder(this.#folder);
  }

  discardStaged(): void {
    rmSync(this.#next, { force: true });
  }

  /** Keeps the present key under another name, since it may open dumps that nothing else does. */
  setAside(): void {
    if (this.current) linkSync(this.path, `${this.path}.until-${Date.now()}`);
  }
}

function syncFolder(path: string): void {
  // Windows cannot open a folder.
  if (process.platform === "win32") return;
  const folder = openSync(path, "r");
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}

const keyIn = (path: string): string | undefined =>
  (existsSync(path) && readFileSync(path, "utf8").trim()) || undefined;
