import { basename } from "node:path";
import type { Disposal } from "@millrace/sdk/folder";
import type { BuiltInActivity } from "../../kernel/dispatch/built-in.ts";
import type { Disk } from "./disk/disk.ts";
import type { FileStore } from "./operations.ts";
import { listed, shown } from "./wording.ts";

const IN_A_COMMIT = 200;

/** Does `after` to the files of a set whose job has succeeded. An attempt does what the one before has left. */
export function finishSet(store: FileStore, disk: Disk): BuiltInActivity {
  return async (signal, job) => {
    const set = await store.getFileSet(Number(JSON.parse(job.input as string).job));
    const counts = { done: 0, changed: 0, gone: 0 };
    if (!set?.disposal) return counts;
    const disposal = JSON.parse(set.disposal) as Disposal;
    const faults: string[] = [];
    for (let after = 0; ; ) {
      const entries = await store.entriesOfSet(set.jobId, after, IN_A_COMMIT);
      if (entries.length === 0) break;
      after = entries.at(-1)?.id as number;
      // One that a look has found gone may be the one that a crash left half done. One that has come again stays.
      const files = entries.filter(
        ({ forgotten, again, copy, goneAt }) => !forgotten && again !== "resent" && !(copy && goneAt !== null),
      );
      const bytes = files.reduce((sum, { size }) => sum + size, 0);
      const results = await disk.run("dispose", { files, disposal }, { bytes, signal });
      const done = files.flatMap(({ id, stamp, path }, at) => {
        const result = results[at] as (typeof results)[number];
        if ("error" in result) {
          faults.push(`${shown(basename(path))}: ${result.error}`);
          return [];
        }
        counts[result.outcome]++;
        return [{ ...result, id, stamp, deleted: disposal.delete === true && result.outcome !== "changed" }];
      });
      if (done.length > 0) await store.recordDisposals(done);
    }
    if (faults.length > 0) throw new Error(listed(faults));
    return counts;
  };
}
