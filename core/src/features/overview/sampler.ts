import { type History, HistorySpan } from "@millrace/sdk/api";
import { isAlive } from "../../kernel/cluster/nodes.ts";
import { coalesce } from "../../kernel/coalesce.ts";
import { milliseconds } from "../../kernel/duration.ts";
import { iso } from "../../kernel/iso.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import type { OverviewStore } from "./operations.ts";
import { type Figures, NOTHING, Ring, together } from "./ring.ts";

const EVERY = 5000;

export interface Sampler {
  start(): void;
  stop(): Promise<void>;
  history(span: HistorySpan, queue?: string): History;
}

/** Keeps the recent past of the whole cluster in this node's memory. An idle node asks the database nothing for it. */
export function createSampler({ events, store, clock, log, membership }: Kernel): Sampler {
  const rings = new Map(HistorySpan.options.map((span) => [span, new Ring(milliseconds(span))]));
  let gathered = new Map<string, Figures>();
  let waiting: History["waiting"] = [];
  let stirred = true;
  let from = 0;
  let timer: NodeJS.Timeout | undefined;
  let underWay: Promise<void> | undefined;

  function of(queue: string): Figures {
    if (!gathered.has(queue)) gathered.set(queue, { ...NOTHING });
    return gathered.get(queue) as Figures;
  }

  events.on("jobs", ({ queue, stage, count }) => {
    stirred = true;
    if (stage === "succeeded" || stage === "broken") of(queue)[stage] += count;
  });
  events.on("connection", () => {
    stirred = true;
  });

  async function look(): Promise<void> {
    stirred = false;
    const [backlogs, nodes] = await Promise.all([(store as OverviewStore).findBacklogs(), membership.nodes()]);
    waiting = backlogs.map(({ queue, jobId, runAt }) => ({
      queue,
      jobId: String(jobId),
      wait: Math.max(0, Math.round(clock.now() - runAt)),
    }));
    for (const [index, { queue, jobs }] of backlogs.entries())
      Object.assign(of(queue), { backlog: jobs, wait: waiting[index]?.wait });
    const working = nodes.filter(isAlive).flatMap((node) => Object.entries(node.working));
    for (const [queue, threads] of working) if (threads > 0) of(queue).threads += threads;
    stirred ||= backlogs.length > 0 || working.some(([, threads]) => threads > 0);
  }

  const sample = coalesce(log, "take a sample for the charts", async () => {
    if (stirred) await look();
    const to = Math.max(clock.now(), from + 1);
    for (const ring of rings.values()) ring.add({ from, to, all: together(gathered.values()), queues: gathered });
    gathered = new Map();
    from = to;
  });

  return {
    start() {
      from = clock.now();
      timer = setInterval(() => {
        underWay = sample();
      }, EVERY).unref();
    },
    async stop() {
      clearInterval(timer);
      await underWay;
    },
    history: (span, queue) => ({
      samples: (rings.get(span) as Ring).periods.map(({ from, to, all, queues }) => ({
        at: iso(to),
        seconds: (to - from) / 1000,
        ...(queue === undefined ? all : (queues.get(queue) ?? NOTHING)),
      })),
      waiting: waiting.filter((each) => queue === undefined || each.queue === queue),
    }),
  };
}
