import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { clock, input } from "../input.js";
import { CALLERS } from "../wrk.js";

const HOST = "127.0.0.1";

/** To Redis, port 0 means no TCP at all. */
async function freePort() {
  const server = createServer().listen(0, HOST);
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return String(port);
}

async function callFor(seconds, call) {
  const start = clock();
  let count = 0;
  const caller = async () => {
    while (clock() - start < seconds * 1000) await call(count++);
  };
  await Promise.all(Array.from({ length: CALLERS }, caller));
  return { count, seconds: (clock() - start) / 1000 };
}

/** A Redis that syncs every write, and a worker in a process of its own. `mode` is `in-process` or `threads`. */
export async function startBullmq(scope, mode) {
  // Loaded late: the peers are installed only once a run is known to need them.
  const [{ Queue }, { Redis }] = await Promise.all([import("bullmq"), import("ioredis")]);
  const port = await freePort();
  const durable = ["--appendonly", "yes", "--appendfsync", "always", "--save", ""];
  const redis = await scope.start("redis-server", ["--bind", HOST, "--port", port, ...durable], /Ready to accept/);
  const program = fileURLToPath(new URL("../programs/bullmq-worker.js", import.meta.url));
  const worker = await scope.start(process.execPath, [program, port, mode], /ready\n/);

  const connection = new Redis(Number(port), HOST);
  scope.defer(() => connection.disconnect());
  const queue = new Queue("bench", { connection });
  await queue.waitUntilReady();

  return {
    pids: [redis.child.pid, worker.child.pid],
    resume: () => worker.child.kill("SIGUSR2"),
    addBatch: (inputs) => queue.addBulk(inputs.map((data) => ({ name: "noop", data }))),
    addSingly: (seconds) => callFor(seconds, (n) => queue.add("noop", input(n))),
    addClocked: async (data) => (await queue.add("clock", data)).id,
    async outputOf(id) {
      for (;;) {
        const job = await queue.getJob(id);
        if (job.failedReason) throw new Error(`job ${id} failed: ${job.failedReason}`);
        if (job.finishedOn) return job.returnvalue;
        await sleep(15);
      }
    },
    async counts() {
      const { waiting, active, completed, failed } = await queue.getJobCounts(
        "waiting",
        "active",
        "completed",
        "failed",
      );
      return { all: waiting + active + completed + failed, succeeded: completed, failed };
    },
  };
}
