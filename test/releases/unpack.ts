import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { createDatabase } from "../support/database.ts";
import { makeProject } from "../support/project.ts";
import { FIXTURES, FOLDER, SQL } from "./fixture.ts";

export const contentOf = (fixture, file) => gunzipSync(readFileSync(join(FIXTURES, fixture, file)));

/** A new project folder. `flags` go to tar. */
export function unpackFolder(fixture, ...flags) {
  const folder = makeProject();
  execFileSync("tar", ["-x", ...flags, "-C", folder], { input: contentOf(fixture, FOLDER) });
  return folder;
}

/** The URL of a new database. */
export async function loadSql(fixture) {
  const url = await createDatabase();
  execFileSync("psql", ["-X", "-q", "-1", "-v", "ON_ERROR_STOP=1", "-f", "-", url], { input: contentOf(fixture, SQL) });
  return url;
}
