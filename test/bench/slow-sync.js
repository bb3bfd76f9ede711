import { execFileSync } from "node:child_process";
import { chmodSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { clock, input } from "./input.js";

const DELAY_MS = 2;
const PROBES = 10;

const tallyOf = (scope) => join(scope.folder, "syncs");
export const syncsIn = (scope) => statSync(tallyOf(scope)).size;

/** Slows the syncs of every process that is started from now until the scope closes. */
export function slowSyncs(scope) {
  const [source, library] = [new URL("programs/slow-sync.c", import.meta.url), join(scope.folder, "slow-sync.so")];
  const values = [`-DDELAY_US=${DELAY_MS * 1000}`, `-DTALLY=${JSON.stringify(tallyOf(scope))}`];
  execFileSync("cc", ["-shared", "-fPIC", "-O2", ...values, "-o", library, fileURLToPath(source)]);
  writeFileSync(tallyOf(scope), "");
  // PostgreSQL may run as another user.
  for (const path of [scope.folder, library]) chmodSync(path, 0o755);
  chmodSync(tallyOf(scope), 0o622);
  process.env.LD_PRELOAD = library;
  scope.defer(() => delete process.env.LD_PRELOAD);
}

/** Enqueues a few jobs, one at a time. Each must have waited for a slowed sync. */
export async function expectSlowCommits(subject, scope) {
  for (let probe = 0; probe < PROBES; probe++) {
    const [before, began] = [syncsIn(scope), clock()];
    await subject.addBatch([input(probe)]);
    if (syncsIn(scope) === before || clock() - began < DELAY_MS)
      throw new Error("a job was accepted without a slowed sync: the subject does not sync, or not through libc");
  }
}
