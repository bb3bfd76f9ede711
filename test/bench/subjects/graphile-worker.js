import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const JOBS = "graphile_worker._private_jobs";

/** Graphile Worker on a PostgreSQL with its default durability, and a batching worker in a process of its own. */
export async function startGraphileWorker(scope) {
  const { Logger, makeWorkerUtils } = await import("graphile-worker");
  const connectionString = await scope.postgres();
  const producer = await makeWorkerUtils({ connectionString, logger: new Logger(() => () => {}) });
  scope.deferAsync(() => producer.release());
  await producer.migrate();
  const program = fileURLToPath(new URL("../programs/graphile-worker.js", import.meta.url));
  const { child } = await scope.start(process.execPath, [program, connectionString], /ready\n/);
  const rowsOf = async (sql) => (await producer.withPgClient((client) => client.query(sql))).rows;

  // It keeps neither a finished job nor its output, so the worker prints that.
  const outputs = new Map();
  createInterface(child.stdout).on("line", (line) => outputs.set(...JSON.parse(line)));

  let added = 0;
  return {
    resume: () => child.kill("SIGUSR2"),
    prepare: () => rowsOf(`analyze ${JOBS}`),
    async addBatch(inputs) {
      await producer.addJobs(inputs.map((payload) => ({ identifier: "noop", payload })));
      added += inputs.length;
    },
    addClocked: async (payload) => (await producer.addJob("clock", payload)).id,
    async outputOf(id) {
      while (!outputs.has(id)) await sleep(15);
      return outputs.get(id);
    },
    stored: async () => (await rowsOf(`select count(*)::int as jobs from ${JOBS}`))[0].jobs,
    /** Only a job that has succeeded leaves the table. Counting the rest again and again would slow it. */
    async counts() {
      const [{ last }] = await rowsOf(`select max(id) as last from ${JOBS}`);
      return { succeeded: last === null ? added : 0, failed: 0 };
    },
  };
}
