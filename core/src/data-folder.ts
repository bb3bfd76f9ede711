import { randomBytes } from "node:crypto";
import { chmodSync, existsSync, linkSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isPostgresUrl } from "./store/open.ts";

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

/** What `--database` names, for `openStore`. A file that is new is made for its owner alone. */
export function locateDatabase(data: string, named?: string): string {
  // A variable that is set and empty names nothing.
  const database = named || join(data, "millrace.db");
  if (isPostgresUrl(database)) return database;
  // The rest of a URL is not repeated, since it may hold a password.
  const scheme = /^(?!file:)([a-z][\w+.-]+):\/\//i.exec(database)?.[1];
  if (scheme) throw new Error(`--database takes a postgres:// URL or the path of a file, not a ${scheme}:// URL`);
  const file = database.startsWith("file://") ? fileURLToPath(database) : resolve(database.replace(/^file:/, ""));
  // libSQL gives the files that it adds beside a database the same permissions.
  for (const path of [file, `${file}.lock`]) if (!existsSync(path)) writeFileSync(path, "", { flag: "a", mode: 0o600 });
  return file;
}

/** Writes `data/url`, where the other commands look for the node. The answer removes it, unless another node has since. */
export function advertiseUrl(data: string, url: string): () => void {
  const file = join(data, "url");
  writeFileSync(file, `${url}\n`, { mode: 0o600 });
  return () => {
    if (existsSync(file) && readFileSync(file, "utf8") === `${url}\n`) rmSync(file, { force: true });
  };
}

/** Writes `data/tls-fingerprint`, by which the other commands know the node at `data/url`. */
export function advertiseCertificate(data: string, fingerprint: string): void {
  const file = join(data, "tls-fingerprint");
  // Over the old one, which is as long: that needs no room on the disk.
  writeFileSync(file, `${fingerprint}\n`, { mode: 0o600, flag: existsSync(file) ? "r+" : "w" });
}

/** The token in `data/admin-token`, which the first start makes. */
export function adminToken(data: string): string {
  const file = join(data, "admin-token");
  const fresh = randomBytes(32).toString("base64url");
  if (!existsSync(file)) {
    rmSync(join(data, "link-printed"), { force: true });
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
  return token;
}

/** True once for each admin token, so that its sign-in link is printed once and not into every day's log. */
export function isFirstStart(data: string): boolean {
  const mark = join(data, "link-printed");
  if (existsSync(mark)) return false;
  writeFileSync(mark, "", { mode: 0o600 });
  return true;
}
