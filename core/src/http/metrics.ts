import { nodeView } from "../kernel/cluster/nodes.ts";
import type { Kernel } from "../kernel/kernel.ts";

interface Tally {
  queue: string;
  activity: string;
  outcome: string;
  count: number;
  milliseconds: number;
}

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
  const tallies = new Map<string, Tally>();
  events.on("attempts", (endings) => {
    let tally: Tally | undefined;
    for (const {
      queue,
      activity,
      outcome: { kind: outcome },
      startedAt,
      endedAt,
    } of endings) {
      if (startedAt === null) continue;
      // Neighbours are mostly alike.
      if (tally?.queue !== queue || tally.activity !== activity || tally.outcome !== outcome) {
        const key = `${queue} ${activity} ${outcome}`;
        tally = tallies.get(key) ?? { queue, activity, outcome, count: 0, milliseconds: 0 };
        tallies.set(key, tally);
      }
      tally.count++;
      tally.milliseconds += Math.max(0, endedAt - startedAt);
    }
  });

  return async () => {
    const { Counter, Gauge, Registry } = await import("prom-client");
    const registry = new Registry();
    const registers = [registry];
    const gauge = (name: string, help: string, labelNames: string[] = []) =>
      new Gauge({ name, help, labelNames, registers });
    const counter = (name: string, help: string, labelNames: string[]) =>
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

    for (const { count, milliseconds, ...labels } of tallies.values()) {
      attempts.inc(labels, count);
      seconds.inc(labels, milliseconds / 1000);
    }
    const [counts, nodes] = await Promise.all([
      store.countJobs(queues.all().map(({ name }) => name)),
      membership.nodes(),
    ]);
    for (const [queue, states] of counts)
      for (const [state, number] of Object.entries(states)) jobs.set({ queue, state }, number);
    for (const { name, spec } of queues.all()) paused.set({ queue: name }, Number(!spec.enabled));
    const own = nodes.map(nodeView).find(({ name }) => name === identity.name);
    threads.set(own?.threads ?? 0);
    busy.set(own?.busyThreads ?? 0);
    failedPlugins.set(plugins.views().filter(({ state }) => state === "failed").length);
    diskFull.set(Number(disk() !== "ok"));
    memory.set(process.memoryUsage.rss());
    return new Response(await registry.metrics(), { headers: { "content-type": registry.contentType } });
  };
}
