import { isUtf8 } from "node:buffer";
import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import type { DefinitionDocument } from "@millrace/sdk/api";
import { parseDefinitions } from "./yaml-documents.ts";

const MAX_FILE_MEGABYTES = 4;

/** Leaves out hidden entries, and the copies that editors and merge tools keep beside a file. */
const LEFT_OUT = /^[.~#]|_(BACKUP|BASE|LOCAL|REMOTE)_\d+\.\w+$/;
const YAML_FILE = /\.ya?ml$/i;

/**
 * Reads the definitions in files and folders, each of which must exist. A document with a problem is left out, and
 * all others are returned.
 */
export async function readDefinitionFiles(
  paths: string[],
): Promise<{ documents: DefinitionDocument[]; problems: string[] }> {
  const documents = new Map<string, DefinitionDocument>();
  const problems: string[] = [];
  // Real paths: links may form a loop, and a file may be named both alone and by its folder.
  const visited = new Set<string>();

  async function visit(path: string, wanted: boolean): Promise<void> {
    try {
      const entry = await stat(path);
      if (!wanted && !entry.isDirectory()) return;
      const real = await realpath(path);
      if (visited.has(real)) return;
      visited.add(real);

      if (entry.isDirectory()) {
        const names = (await readdir(path)).filter((name) => !LEFT_OUT.test(name)).sort();
        for (const name of names) await visit(join(path, name), YAML_FILE.test(name));
      } else if (!entry.isFile()) {
        problems.push(`${path}: this is not a regular file. Save the definitions in one.`);
      } else if (entry.size > MAX_FILE_MEGABYTES * 2 ** 20) {
        problems.push(`${path}: the file is larger than ${MAX_FILE_MEGABYTES} MB. Split it into several files.`);
      } else take(path, await readFile(path));
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code === undefined) throw error;
      if (code !== "ENOENT") problems.push(`${path}: it cannot be read (${message}). Check it and its permissions.`);
      else if (wanted) problems.push(`${path}: there is no such file or folder. Check the path.`);
    }
  }

  function take(file: string, bytes: Uint8Array): void {
    const text = new TextDecoder().decode(bytes);
    if (!isUtf8(bytes)) {
      const line = text.slice(0, text.indexOf("\uFFFD")).split("\n").length;
      problems.push(`${file}:${line}: the text is not UTF-8. Save the file with the encoding UTF-8.`);
      return;
    }
    for (const parsed of parseDefinitions(text, file)) {
      if ("problem" in parsed) {
        problems.push(parsed.problem);
        continue;
      }
      const key = `${parsed.kind} ${JSON.stringify(parsed.name)}`;
      const first = documents.get(key);
      if (!first) documents.set(key, parsed);
      else problems.push(`${parsed.origin}: ${key} is already defined at ${first.origin}. Remove or rename one.`);
    }
  }

  for (const path of paths) await visit(path, true);
  return { documents: [...documents.values()], problems };
}
