import { readFileSync } from "node:fs";
import { join } from "node:path";
import { checkout } from "./runtime.ts";

/** The examples on pages of docs/ that begin with a file's path in a comment, by that path. */
export function filesIn(...pages) {
  const text = pages.map((page) => readFileSync(join(checkout, "docs", page), "utf8")).join("\n");
  return Object.fromEntries(
    [...text.matchAll(/^```\w+\n(?:\/\/|#) (\S+)\n(.*?)^```/gms)].map(([, path, code]) => [path, code]),
  );
}
