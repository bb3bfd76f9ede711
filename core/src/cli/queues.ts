import type { QueueView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Client, pathOf } from "./client/client.ts";
import { clientCommand, listCommand } from "./client/options.ts";
import { printFields, printTable } from "./output/table.ts";
import { print, printJson } from "./output/terminal.ts";

const stateOf = (queue: QueueView): string => (queue.spec.enabled === false ? "paused" : "enabled");

export function registerQueues(program: Command): void {
  const queues = clientCommand(program, "queues").description("list, inspect, pause, resume and delete queues");
  const client = (): Client => new Client(queues.opts());

  listCommand(queues)
    .description("list the queues with their job counts (the default)")
    .action(async () => {
      const page = await client().all<QueueView>("/queues");
      if (queues.opts().json) return printJson(page);
      printTable(page.items, {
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
    });

  queues
    .command("show <name>")
    .description("show a queue's settings and job counts")
    .action(async (name: string) => {
      const queue = await client().get<QueueView>(pathOf("queues", name));
      if (queues.opts().json) return printJson(queue);
      const { toYaml } = await import("./output/yaml.ts");
      printFields({
        Name: queue.name,
        Version: queue.version,
        State: stateOf(queue),
        Threads: queue.status.threads,
        Jobs: toYaml(queue.status.counts),
        Spec: toYaml(queue.spec),
      });
    });

  for (const [verb, description] of [
    ["pause", "start no more of a queue's jobs; new ones are accepted and wait"],
    ["resume", "let a paused queue's jobs run"],
  ] as const) {
    queues
      .command(`${verb} <name>`)
      .description(description)
      .action(async (name: string) => {
        const queue = await client().post<QueueView>(`${pathOf("queues", name)}/${verb}`);
        if (queues.opts().json) printJson(queue);
        else print(`Queue ${queue.name} is ${stateOf(queue)}.`);
      });
  }

  queues
    .command("delete <name>")
    .description("delete a queue")
    .action(async (name: string) => {
      await client().delete(pathOf("queues", name));
      if (queues.opts().json) printJson({ name, deleted: true });
      else print(`Deleted queue ${name}.`);
    });
}
