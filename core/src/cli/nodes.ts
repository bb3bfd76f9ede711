import { setTimeout } from "node:timers/promises";
import type { NodeView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Client, pathOf } from "./client/client.ts";
import { clientCommand, listCommand } from "./client/options.ts";
import { printTable, toSecond } from "./output/table.ts";
import { note, print, printJson } from "./output/terminal.ts";

const ASK_EVERY = 250;

export function registerNodes(program: Command): void {
  const nodes = clientCommand(program, "nodes").description("list, drain and resume nodes");
  const client = (): Client => new Client(nodes.opts());
  const report = (node: NodeView): void =>
    nodes.opts().json ? printJson(node) : print(`Node ${node.name} is ${node.state}.`);

  listCommand(nodes)
    .description("list the nodes with their threads (the default)")
    .action(async () => {
      const page = await client().all<NodeView>("/nodes");
      if (nodes.opts().json) return printJson(page);
      printTable(page.items, {
        name: (node) => node.name,
        state: (node) => (node.throttled ? `${node.state}, throttled` : node.state),
        types: (node) => node.types.join(","),
        busy: (node) => node.busyThreads,
        threads: (node) => node.threads,
        max: (node) => node.maxThreads,
        version: (node) => node.version,
        runtime: (node) => node.runtime,
        started: (node) => toSecond(node.startedAt),
        heartbeat: (node) => toSecond(node.heartbeatAt),
      });
    });

  nodes
    .command("drain <name>")
    .description("make a node claim no more jobs, and wait until its running ones have ended")
    .option("--no-wait", "return at once")
    .action(async (name: string, { wait }: { wait: boolean }) => {
      let node = await client().post<NodeView>(`${pathOf("nodes", name)}/drain`);
      for (let told = 0; wait && (node.state === "draining" || node.state === "stopping"); ) {
        if (node.busyThreads > 0 && node.busyThreads !== told) note(`Threads still at work: ${node.busyThreads}`);
        told = node.busyThreads;
        await setTimeout(ASK_EVERY);
        node = await client().get<NodeView>(pathOf("nodes", name));
      }
      if (wait && node.state !== "drained" && node.state !== "stopped")
        throw new Error(`node ${name} did not drain: it is ${node.state} now`);
      report(node);
    });

  nodes
    .command("resume <name>")
    .description("let a drained node take jobs again")
    .action(async (name: string) => report(await client().post<NodeView>(`${pathOf("nodes", name)}/resume`)));
}
