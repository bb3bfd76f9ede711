/** V8's compiled code, kept between runs. Node does this by itself only from 22.1, and only for what it loads itself. */
import { closeSync, fsyncSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { fileStamp } from "../file-stamp.ts";

const PARAMETERS = "exports, require, module, __filename, __dirname, whenWarm";
/** Beside the built files, so that only one who could change those can plant code here. */
const FOLDER = join(__dirname, "../.cache");
const RUNTIME = `${process.versions.deno ? `deno-${process.versions.deno}` : `node-${process.versions.node}`}-${process.arch}`;

export interface Ran {
  exports: unknown;
  /** Keeps all that has been compiled so far, unless this run began with it. */
  keep(): void;
}

/** Runs a CommonJS file with the code that an earlier run kept under that name. The file may call `whenWarm`. */
export function runCompiled(file: string, name: string, whenWarm?: (keep: Ran["keep"]) => void): Ran {
  const kept = join(FOLDER, `${name}.${RUNTIME}`);
  // V8 compares only the length of the source.
  const stamp = Buffer.from(`${fileStamp(file)}\n`);
  // On the same line, so that a stack has the lines of the file.
  const source = `(function (${PARAMETERS}) { ${readFileSync(file, "utf8")}\n})`;
  const cachedData = read(kept, stamp);
  const script = new Script(source, { filename: file, cachedData });
  let isKept = cachedData !== undefined && !script.cachedDataRejected;
  const keep = (): void => {
    if (!isKept) write(kept, () => Buffer.concat([script.createCachedData(), stamp]));
    isKept = true;
  };
  const module = { exports: {} };
  const warm = (): void => (isKept ? undefined : whenWarm?.(keep));
  script.runInThisContext()(module.exports, createRequire(file), module, file, dirname(file), warm);
  return { exports: module.exports, keep };
}

function read(kept: string, stamp: Buffer): Buffer | undefined {
  try {
    const bytes = readFileSync(kept);
    return bytes.subarray(-stamp.length).equals(stamp) ? bytes.subarray(0, -stamp.length) : undefined;
  } catch {
    return undefined;
  }
}

/** Whole or not at all, since V8 trusts what it is given. Where nothing can be written, each run compiles anew. */
function write(kept: string, bytes: () => Buffer): void {
  const draft = `${kept}.${Math.random().toString(36).slice(2)}`;
  let descriptor: number | undefined;
  try {
    mkdirSync(FOLDER, { recursive: true, mode: 0o755 });
    descriptor = openSync(draft, "wx", 0o644);
    writeFileSync(descriptor, bytes());
    fsyncSync(descriptor);
    renameSync(draft, kept);
  } catch {
    if (descriptor !== undefined) rmSync(draft, { force: true });
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
