import { Counter, Gauge, Registry } from "prom-client";
import { nodeView } from "../kernel/cluster/nodes.ts";
import type { Kernel } from "../kernel/kernel.ts";

/** Counters are of this node's own work, so that they add up over nodes; `millrace_jobs` is of the whole database. */
export function createMetrics({
  events,
  store,
  queues,
  membership,
  identity,
  plugins,
  disk,
}: Kernel): () => Promise<Response> {
  const registers = [new Registry()];
  const gauge = (name: string, help: string, labelNames: string[] = []): Gauge =>
    new Gauge({ name, help, labelNames, registers });
  const counter = (name: string, help: string, labelNames: string[]): Counter =>
    new Counter({ name, help, labelNames, registers });

  const jobs = gauge("millrace_jobs", "Jobs in the database", ["queue", "state"]);
  const paused = gauge("millrace_queue_paused", "1 if the queue is paused", ["queue"]);
  const threads = gauge("millrace_threads", "Live job threads on this node");
  const busy = gauge("millrace_threads_busy", "Threads on this node that hold a job");
  const failedPlugins = gauge("millrace_plugins_failed", "Plugins that did not load on this node");
  const diskFull = gauge("millrace_disk_full", "1 while this node refuses new jobs for lack of room");
  const memory = gauge("process_resident_memory_bytes", "Resident memory of the node's own process");
  const attempts = counter("millrace_attempts_total", "Attempts that ended on this node", [
    "queue",
    "activity",
    "outcome",
  ]);
  const seconds = counter("millrace_attempt_seconds_total", "Time spent in those attempts", [
    "queue",
    "activity",
    "outcome",
  ]);

  events.on("attempts", (endings) => {
    let run: { queue: string; activity: string; outcome: string; count: number; milliseconds: number } | undefined;
    const count = (): void => {
      if (!run) return;
      const labels = { queue: run.queue, activity: run.activity, outcome: run.outcome };
      attempts.inc(labels, run.count);
      seconds.inc(labels, run.milliseconds / 1000);
    };
    // Neighbours are mostly alike, and are counted together.
    for (const { queue, activity, outcome, startedAt, endedAt } of endings) {
      if (startedAt === null) continue;
      if (run?.queue !== queue || run.activity !== activity || run.outcome !== outcome.kind) {
        count();
        run = { queue, activity, outcome: outcome.kind, count: 0, milliseconds: 0 };
      }
      run.count++;
      run.milliseconds += Math.max(0, endedAt - startedAt);
    }
    count();
  });

  return async () => {
    const [counts, nodes] = await Promise.all([
      store.countJobs(queues.all().map(({ name }) => name)),
      membership.nodes(),
    ]);
    jobs.reset();
    paused.reset();
    for (const [queue, states] of counts)
      for (const [state, number] of Object.entries(states)) jobs.set({ queue, state }, number);
    for (const { name, spec } of queues.all()) paused.set({ queue: name }, Number(!spec.enabled));
    const own = nodes.map(nodeView).find(({ name }) => name === identity.name);
    threads.set(own?.threads ?? 0);
    busy.set(own?.busyThreads ?? 0);
    failedPlugins.set(plugins.views().filter(({ state }) => state === "failed").length);
    diskFull.set(Number(disk() !== "ok"));
    memory.set(process.memoryUsage.rss());
    const [registry] = registers as [Registry];
    return new Response(await registry.metrics(), { headers: { "content-type": registry.contentType } });
  };
}
