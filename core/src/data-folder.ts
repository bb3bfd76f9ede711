import { randomBytes } from "node:crypto";
import { chmodSync, existsSync, linkSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isRunning } from "./kernel/cluster/process-space.ts";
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

/** Remembers whether the project's last node ran on PostgreSQL. */
export function markCluster(data: string, shared: boolean): void {
  if (shared) writeFileSync(join(data, "in-cluster"), "", { mode: 0o600 });
  else rmSync(join(data, "in-cluster"), { force: true });
}

/** A node that has lost its `--database` would fire the cluster's rules, and take its partners' files, all over again. */
export function checkStandsAlone(data: string): void {
  if (!existsSync(join(data, "in-cluster"))) return;
  throw new Error(
    "this project last ran on PostgreSQL, and no database is named now, so its work could be done twice. Give --database " +
      `or MILLRACE_DATABASE: the cluster's URL, or ${join(data, "millrace.db")} to run alone from now on.`,
  );
}

/**
 * Writes `data/url`, where the other commands look for the node, and `data/pid`. The answer removes them, unless they
 * are another node's by then. Nodes on a `shared` database may share the folder too, and step in for one that has ended.
 */
export function advertiseUrl(data: string, url: string, shared: boolean): () => void {
  const [urlFile, pidFile] = [join(data, "url"), join(data, "pid")];
  function advertise(): void {
    writeFileSync(urlFile, `${url}\n`, { mode: 0o600 });
    writeFileSync(pidFile, `${process.pid}\n`, { mode: 0o600 });
  }
  async function stepIn(): Promise<void> {
    const pid = Number(await readFile(pidFile, "utf8").catch(() => ""));
    if (timer && !(pid > 0 && isRunning(pid))) advertise();
  }
  advertise();
  // A folder that has gone or is full is no reason to stop.
  let timer = shared ? setInterval(() => stepIn().catch(() => {}), 1000).unref() : undefined;
  return () => {
    clearInterval(timer);
    timer = undefined;
    if (!existsSync(urlFile) || readFileSync(urlFile, "utf8") !== `${url}\n`) return;
    for (const file of [urlFile, pidFile]) rmSync(file, { force: true });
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
