import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { input } from "./input.js";
import { memoryOf } from "./memory.js";

const BATCH = 1000;
/** The load waits while so many jobs are unfinished, so that only retention decides how many rows there are. */
const MOST_WAITING = 5000;
/** What is kept follows the rate, so a machine that speeds up would look like a leak. */
const BATCH_EVERY = 125;
const BATCHES_A_READING = 5;

const megabytes = (file) => (statSync(file, { throwIfNoEntry: false })?.size ?? 0) / 2 ** 20;

/** A long stream of jobs that are kept for a second. Each figure's peak in the last third is set against its peak until then. */
export async function soak(subject, { soak: jobs }) {
  await subject.configure({ keep: "1s" });
  const readings = { Database: [], Log: [], Memory: [] };
  for (let batch = 0; batch * BATCH < jobs; batch++) {
    const paced = sleep(BATCH_EVERY);
    await subject.addBatch(
      Array.from({ length: Math.min(BATCH, jobs - batch * BATCH) }, (_, at) => input(batch * BATCH + at)),
    );
    for (;;) {
      const { all, succeeded, failed } = await subject.counts();
      if (failed > 0) throw new Error(`${failed} jobs failed`);
      if (all - succeeded < MOST_WAITING) break;
      await sleep(10);
    }
    await paced;
    if (batch % BATCHES_A_READING > 0) continue;
    readings.Database.push(megabytes(subject.database));
    readings.Log.push(megabytes(`${subject.database}-wal`));
    readings.Memory.push(memoryOf(subject.pids).pss);
  }

  const figures = {};
  for (const [name, values] of Object.entries(readings)) {
    const third = Math.ceil(values.length / 3);
    figures[`soak${name}`] = Math.max(...values.slice(-third));
    figures[`soak${name}Growth`] = figures[`soak${name}`] / Math.max(values[0], ...values.slice(0, -third));
  }
  while ((await subject.counts()).all > 0) await sleep(100);
  while ((await subject.call("GET", "/services/generalMain")).status.state === "running") await sleep(100);
  return { ...figures, soakLeft: megabytes(subject.database) };
}
