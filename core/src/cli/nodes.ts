import { setTimeout } from "node:timers/promises";
import type { NodeView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Collection } from "./client/collection.ts";
import { addWait } from "./client/options.ts";
import { toSecond } from "./output/table.ts";
import { note } from "./output/terminal.ts";

const ASK_EVERY = 250;

const stateOf = ({ state, throttled }: NodeView): string => (throttled ? `${state}, throttled` : state);

export function registerNodes(program: Command): void {
  const nodes = new Collection<NodeView>(program, "nodes", "list, inspect, drain and resume nodes", { thing: "node" });

  nodes.addList("list the nodes with their threads", {
    name: (node) => node.name,
    state: stateOf,
    types: (node) => node.types.join(","),
    busy: (node) => node.busyThreads,
    threads: (node) => node.threads,
    max: (node) => node.maxThreads,
    version: (node) => node.version,
    runtime: (node) => node.runtime,
    started: (node) => toSecond(node.startedAt),
    heartbeat: (node) => toSecond(node.heartbeatAt),
  });

  nodes.addShow("show a node", (node) => ({
    Name: node.name,
    State: stateOf(node),
    Types: node.types.join(", "),
    Threads: `${node.busyThreads} busy, ${node.threads} live, at most ${node.maxThreads}`,
    Version: node.version,
    Runtime: node.runtime,
    Started: node.startedAt,
    Heartbeat: node.heartbeatAt,
  }));

  const drain = nodes.verb("drain", "make a node claim no more jobs");
  addWait(drain, "return once its running jobs have ended", { byDefault: true }).action(
    async (name: string, { wait }: { wait: boolean }) => {
      let node = await nodes.client.post<NodeView>(`${nodes.pathOf(name)}/drain`);
      for (let told = 0; wait && (node.state === "draining" || node.state === "stopping"); ) {
        if (node.busyThreads > 0 && node.busyThreads !== told) note(`Threads still at work: ${node.busyThreads}`);
        told = node.busyThreads;
        await setTimeout(ASK_EVERY);
        node = await nodes.client.get<NodeView>(nodes.pathOf(name));
      }
      if (wait && node.state !== "drained" && node.state !== "stopped")
        throw new Error(`node ${name} did not drain: it is ${node.state} now`);
      nodes.reportState(node, name, node.state);
    },
  );

  nodes.addActions({ resume: "let a drained node take jobs again" }, ({ state }) => state);
}
