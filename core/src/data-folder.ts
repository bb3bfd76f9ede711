import { randomBytes } from "node:crypto";
import { chmodSync, existsSync, linkSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Makes a project's `data/`, for its owner alone, and answers with its path. */
export function openDataFolder(project: string): string {
  if (!existsSync(project) || !statSync(project).isDirectory()) {
    throw new Error(`${project} is not a folder. \`millrace init ${project}\` makes a project there.`);
  }
  const data = join(project, "data");
  mkdirSync(data, { recursive: true, mode: 0o700 });
  // A folder that was there already, such as a mounted volume, may be another user's to change.
  if (statSync(data).uid === process.getuid?.()) chmodSync(data, 0o700);
  return data;
}

/** Makes a file for its owner alone. libSQL gives the files that it adds beside a database the same permissions. */
export function touchPrivately(file: string): void {
  writeFileSync(file, "", { flag: "a", mode: 0o600 });
}

/** The token in `data/admin-token`, which the first start makes. */
export function adminToken(data: string): { token: string; isNew: boolean } {
  const file = join(data, "admin-token");
  const fresh = randomBytes(32).toString("base64url");
  if (!existsSync(file)) {
    // Linked into place, so that neither a crash nor another node on this folder can see it half written.
    const draft = `${file}.${process.pid}`;
    writeFileSync(draft, `${fresh}\n`, { mode: 0o600, flush: true });
    try {
      linkSync(draft, file);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    } finally {
      rmSync(draft);
    }
  }
  const token = readFileSync(file, "utf8").trim();
  if (token === "") throw new Error(`${file} is empty. Delete it to get a new token.`);
  return { token, isNew: token === fresh };
}
