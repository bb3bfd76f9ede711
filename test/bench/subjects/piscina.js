import { availableParallelism } from "node:os";
import { Piscina } from "piscina";

/** A pool with a thread for each core, in the benchmark's own process. It starts at the resume, as Millrace's does. */
export function startPiscina(scope) {
  const tasks = [];
  const counts = { succeeded: 0, failed: 0 };
  return {
    addBatch: (_inputs, terms) => tasks.push(...terms.map(({ input }) => input)),
    resume() {
      const pool = new Piscina({
        filename: new URL("../programs/compute.js", import.meta.url).href,
        minThreads: availableParallelism(),
        maxThreads: availableParallelism(),
        // With a second task in hand, a thread never waits for the main one.
        concurrentTasksPerWorker: 2,
      });
      scope.deferAsync(() => pool.destroy());
      for (const task of tasks)
        pool.run(task).then(
          () => counts.succeeded++,
          () => counts.failed++,
        );
    },
    counts: () => counts,
  };
}
