import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { eventually } from "./client.ts";

/** Writes `{"plugins/a.ts": "…"}` below a folder. */
export function writeFiles(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text as string);
  }
}

/** A project folder outside the checkout, removed by `cleanUp`: by default, when the test ends. */
export function makeProject(files = {}, cleanUp = onTestFinished) {
  const folder = mkdtempSync(join(tmpdir(), "millrace-"));
  // The runner of a node that was killed may write for a moment longer.
  cleanUp(() => eventually(() => rmSync(folder, { recursive: true, force: true })));
  writeFiles(folder, files);
  return folder;
}
