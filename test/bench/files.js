import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const NEW_FILES = 10;
const SETS = 100;

/** A folder whose files have all been processed gets ten more. It is timed from a run by hand to its answer. */
export async function filesScan({ call, folder, resume }, { files }) {
  const inbox = join(folder, "inbox");
  mkdirSync(inbox);
  const add = (from, to) => {
    for (let n = from; n < to; n++) writeFileSync(join(inbox, `${n % SETS}_${n}.txt`), `file ${n}`);
  };
  await resume();
  await call("PUT", "/rules/scan", {
    enabled: false,
    schedule: { type: "daily", from: "08:00" },
    files: { paths: [{ directory: "inbox", pattern: "(?<set>\\d+)_\\d+\\.txt" }], group: true, settle: "0s" },
    task: { activity: "core.echo" },
  });
  add(0, files - NEW_FILES);
  const { jobIds } = await call("POST", "/rules/scan/run", {});
  await call("GET", `/jobs/${jobIds.at(-1)}?wait=5m`);
  add(files - NEW_FILES, files);
  await sleep(2000);

  let [looking, filesApi] = [true, 0];
  const asking = (async () => {
    for (; looking; await sleep(10)) {
      const asked = performance.now();
      await call("GET", "/queues/standard");
      filesApi = Math.max(filesApi, performance.now() - asked);
    }
  })();
  const began = performance.now();
  const run = await call("POST", "/rules/scan/run", {});
  const filesScan = performance.now() - began;
  looking = false;
  await asking;
  if (run.jobIds.length !== NEW_FILES) throw new Error(`${NEW_FILES} new files made ${run.jobIds.length} sets`);
  return { filesScan, filesApi };
}
