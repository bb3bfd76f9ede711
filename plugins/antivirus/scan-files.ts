import { createReadStream, existsSync, statSync } from "node:fs";
import { basename } from "node:path";
import type { Attempt, Job } from "@millrace/sdk";
import { listFew } from "@millrace/sdk";
import type { Config } from "./options.ts";
import { confine, quarantineOf, release } from "./quarantine.ts";
import { scan, wordsFor } from "./scan.ts";

/** `at` is where it is now: its `path`, or `held` in quarantine. */
interface File {
  name: string;
  path: string;
  held: string;
  at: string | undefined;
}

function filesOf({ input, job }: Attempt, { quarantine }: Config): File[] {
  const { files } = Object(input);
  return (Array.isArray(files) ? files : []).flatMap((file) => {
    const given: unknown = typeof file === "string" ? file : Object(file).path;
    if (typeof given !== "string") return [];
    const path = job.path(given);
    const held = quarantineOf(path, job, quarantine);
    return { name: JSON.stringify(basename(given)), path, held, at: [path, held].find((each) => existsSync(each)) };
  });
}

function stampOf(path: string): string {
  const { ino, size, mtimeMs } = statSync(path);
  return `${ino} ${size} ${mtimeMs}`;
}

async function faultOf({ name, path, held }: File, at: string, job: Job, config: Config): Promise<string | undefined> {
  if (!statSync(at).isFile()) return `${name} cannot be scanned, since it is not a file`;
  const stamp = stampOf(at);
  const hit = await scan({ [Symbol.asyncIterator]: () => createReadStream(at)[Symbol.asyncIterator]() }, job, config);
  if (stampOf(at) !== stamp) throw new Error(`${name} changed while it was scanned`);
  if (!hit) return undefined;
  const fault = `${name} ${wordsFor(hit)}`;
  if (hit.kind !== "infected") return fault;
  try {
    if (at === path) await confine(path, held, job);
    return `${fault}, and is in quarantine as ${held}`;
  } catch (error) {
    return `${fault}, and could not be moved to quarantine: ${(error as Error).message}`;
  }
}

/** Every attempt scans them, and one that finds all clean puts back what an earlier one took away. */
export async function scanFiles(attempt: Attempt, config: Config): Promise<{ veto: string } | undefined> {
  const { job } = attempt;
  const files = filesOf(attempt, config);
  if (files.length === 0) return undefined;

  const faults: string[] = [];
  for (const file of files) {
    const fault = file.at && (await faultOf(file, file.at, job, config));
    if (fault) faults.push(fault);
  }
  if (faults.length > 0) {
    return { veto: `${listFew(faults)}. Retrying the job scans its files again` };
  }

  // Once all have passed, the job's own work may move some away before it is retried.
  await job.step("antivirus.scan", () => {
    const missing = files.find(({ at }) => at === undefined);
    if (missing) throw new Error(`${missing.name} cannot be scanned, since it does not exist`);
  });
  for (const { name, path, held, at } of files) {
    if (at !== held) continue;
    await release(held, path, job);
    job.log.info(`${name} is clean now, and has left the quarantine`);
  }
  return undefined;
}
