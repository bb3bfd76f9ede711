import type { ErrorGroups, QueueView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Collection } from "./client/collection.ts";
import { printTable, remark, toSecond } from "./output/table.ts";
import { note } from "./output/terminal.ts";

const stateOf = (queue: QueueView): string => (queue.spec.enabled === false ? "paused" : "enabled");

export function registerQueues(program: Command): void {
  const queues = new Collection<QueueView>(program, "queues", "list, inspect, pause, resume and delete queues", {
    thing: "queue",
  });

  queues.addList("list the queues with their job counts", {
    name: (queue) => queue.name,
    state: stateOf,
    threads: ({ status }) => status.threads,
    scheduled: ({ status }) => status.counts.scheduled,
    queued: ({ status }) => status.counts.queued,
    running: ({ status }) => status.counts.running,
    succeeded: ({ status }) => status.counts.succeeded,
    broken: ({ status }) => status.counts.broken,
    cancelled: ({ status }) => status.counts.cancelled,
  });

  queues.addShow("show a queue's settings and job counts", (queue, toYaml) => ({
    Name: queue.name,
    Version: queue.version,
    State: stateOf(queue),
    Threads: queue.status.threads,
    Jobs: toYaml(queue.status.counts),
    Spec: toYaml(queue.spec),
  }));

  queues.verb("errors", "group a queue's newest 1,000 broken jobs by their error").action(async (name: string) => {
    const groups = await queues.client.get<ErrorGroups>(`${queues.pathOf(name)}/errors`);
    queues.report(groups, () => {
      if (groups.items.length === 0) return note("No broken jobs found.");
      printTable(groups.items, {
        jobs: ({ ids }) => ids.length,
        newest: ({ ids }) => ids[0],
        activity: ({ activity }) => activity,
        last: ({ lastAt }) => toSecond(lastAt),
        error: ({ message }) => remark(message),
      });
    });
  });

  queues.addActions(
    {
      pause: "start no more of a queue's jobs; new ones are accepted and wait",
      resume: "let a paused queue's jobs run",
    },
    stateOf,
  );
  queues.addVersions();
  queues.addDelete("delete a queue that has no unfinished or broken jobs");
}
