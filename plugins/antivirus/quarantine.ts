import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, resolve } from "node:path";
import type { Job } from "@millrace/sdk";
import { placeFile } from "@millrace/sdk/folder";

/** Each attempt of the job finds the same place. The ending keeps other programs from opening what is there. */
export function quarantineOf(path: string, job: Job, folder: string): string {
  const hash = createHash("sha256").update(path).digest("hex").slice(0, 16);
  // A runner's working folder is the project's.
  return resolve(
    folder,
    `${job.id}-${hash}-${basename(path)
      .replace(/[^\w.-]/g, "_")
      .slice(-100)}.quarantined`,
  );
}

/** By a synced copy, since the two may be on different disks. */
export async function confine(path: string, held: string, job: Job): Promise<void> {
  await placeFile(held, createReadStream(path), { key: job.id, ifDifferent: "replace", mode: 0o600 });
  await rm(path);
}

export async function release(held: string, path: string, job: Job): Promise<void> {
  await placeFile(path, createReadStream(held), { key: job.id });
  await rm(held);
}
