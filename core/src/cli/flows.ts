import type { FlowView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Client, pathOf } from "./client/client.ts";
import { clientCommand, listCommand } from "./client/options.ts";
import { printFields, printTable, remark, toSecond } from "./output/table.ts";
import { print, printJson } from "./output/terminal.ts";
import { registerStartRun } from "./runs/start.ts";

const lastRunOf = ({ status: { lastRun } }: FlowView): string | null =>
  lastRun && `${lastRun.id}, ${toSecond(lastRun.createdAt)}, ${lastRun.state}`;

export function registerFlows(program: Command): void {
  const flows = clientCommand(program, "flows").description("list, inspect, start and delete flows");
  const client = (): Client => new Client(flows.opts());

  listCommand(flows)
    .description("list the flows with their runs (the default)")
    .action(async () => {
      const page = await client().all<FlowView>("/flows");
      if (flows.opts().json) return printJson(page);
      printTable(page.items, {
        name: ({ name }) => name,
        steps: ({ spec }) => Object.keys(spec.steps).length,
        running: ({ status }) => status.running,
        broken: ({ status }) => status.broken,
        "last run": lastRunOf,
        description: ({ spec }) => remark(spec.description),
      });
    });

  flows
    .command("show <name>")
    .description("show a flow's parameters and steps")
    .action(async (name: string) => {
      const flow = await client().get<FlowView>(pathOf("flows", name));
      if (flows.opts().json) return printJson(flow);
      const { toYaml } = await import("./output/yaml.ts");
      const { version, status, spec } = flow;
      const runs = `${status.running} running, ${status.broken} broken`;
      printFields({ Name: name, Version: version, Runs: runs, "Last run": lastRunOf(flow), Spec: toYaml(spec) });
    });

  registerStartRun(flows);

  flows
    .command("delete <name>")
    .description("delete a flow that no rule and no flow names; its runs go on")
    .action(async (name: string) => {
      await client().delete(pathOf("flows", name));
      if (flows.opts().json) printJson({ name, deleted: true });
      else print(`Deleted flow ${name}.`);
    });
}
