import type { NodeView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Client } from "./client/client.ts";
import { type ClientOptions, clientCommand } from "./client/options.ts";
import { printTable, toSecond } from "./output/table.ts";
import { printJson } from "./output/terminal.ts";

export function registerNodes(program: Command): void {
  clientCommand(program, "nodes")
    .description("list the nodes with their threads")
    .action(async (options: ClientOptions) => {
      const page = await new Client(options).all<NodeView>("/nodes");
      if (options.json) return printJson(page);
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
      });
    });
}
