import type { FlowView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Collection } from "./client/collection.ts";
import { remark, toSecond } from "./output/table.ts";
import { registerStartRun } from "./runs/start.ts";

const lastRunOf = ({ status: { lastRun } }: FlowView): string | null =>
  lastRun && `${lastRun.id}, ${toSecond(lastRun.createdAt)}, ${lastRun.state}`;

export function registerFlows(program: Command): void {
  const flows = new Collection<FlowView>(program, "flows", "list, inspect, start and delete flows", { thing: "flow" });

  flows.addList("list the flows with their runs", {
    name: ({ name }) => name,
    steps: ({ spec }) => Object.keys(spec.steps).length,
    running: ({ status }) => status.running,
    broken: ({ status }) => status.broken,
    "last run": lastRunOf,
    description: ({ spec }) => remark(spec.description),
  });

  flows.addShow("show a flow's parameters and steps", (flow, toYaml) => ({
    Name: flow.name,
    Version: flow.version,
    Runs: `${flow.status.running} running, ${flow.status.broken} broken`,
    "Last run": lastRunOf(flow),
    Spec: toYaml(flow.spec),
  }));

  registerStartRun(flows);
  flows.addVersions();
  flows.addDelete("delete a flow that no rule and no flow names; its runs go on");
}
