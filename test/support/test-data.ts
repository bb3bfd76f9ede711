import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { checkout } from "./runtime.ts";

/** A file or folder of the public conformance data, which is kept outside the project: `dataPath("csv/simple.csv")`. */
export function dataPath(path) {
  const folder = process.env.MILLRACE_TEST_DATA;
  if (!folder) throw new Error("MILLRACE_TEST_DATA is not set. It names the folder of the conformance data.");
  return resolve(checkout, folder, path);
}

export const dataText = (path) => readFileSync(dataPath(path), "utf8");
export const dataJson = (path) => JSON.parse(dataText(path));
