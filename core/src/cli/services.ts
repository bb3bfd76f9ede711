import { setTimeout } from "node:timers/promises";
import type { LogLine, Page, ServiceAction, ServiceView } from "@millrace/sdk/api";
import { stringifyJson } from "@millrace/sdk/json";
import type { Command } from "commander";
import { Client, LARGEST_PAGE, pathOf } from "./client/client.ts";
import { clientCommand, listCommand } from "./client/options.ts";
import { formatLogLine } from "./jobs/follow.ts";
import { printFields, printTable, remark, toSecond } from "./output/table.ts";
import { note, print, printJson } from "./output/terminal.ts";

const ASK_EVERY = 250;
const DEEPEST_INDENT = 20;

const ACTIONS: Record<ServiceAction, string> = {
  run: "start a cycle now, whatever the interval and the window",
  stop: "stop a service and its subtree until it is resumed; MASTER also holds jobs and rules",
  resume: "undo a stop",
  disable: "switch a service off in its definition",
  enable: "switch a service on",
};

/** Each under its parent, oldest first. One whose parent is not listed stands at the top. */
function asTree(newestFirst: ServiceView[]): (ServiceView & { depth: number })[] {
  const children = new Map(newestFirst.map(({ name }) => [name, [] as ServiceView[]]));
  const left: (ServiceView & { depth: number })[] = [];
  for (const service of newestFirst) {
    const siblings = children.get(service.spec.parent ?? "");
    if (siblings) siblings.push(service);
    else left.push({ ...service, depth: 0 });
  }
  const rows: typeof left = [];
  for (let next = left.pop(); next; next = left.pop()) {
    rows.push(next);
    for (const child of children.get(next.name) ?? []) left.push({ ...child, depth: next.depth + 1 });
  }
  return rows;
}

async function untilStill(client: Client, first: ServiceView): Promise<ServiceView> {
  let service = first;
  if (!service.status.still) note(`Waiting until all under ${service.name} is still…`);
  while (!service.status.still) {
    await setTimeout(ASK_EVERY);
    service = await client.get<ServiceView>(pathOf("services", service.name));
    if (service.status.stoppedBy === null) throw new Error(`${service.name} was resumed before all was still`);
  }
  return service;
}

async function printService({ name, version, spec, status }: ServiceView): Promise<void> {
  const { toYaml } = await import("./output/yaml.ts");
  printFields({
    Name: name,
    Title: status.title,
    Version: version || null,
    State: status.state,
    Reason: status.reason,
    "Stopped by": status.stoppedBy,
    Node: status.node,
    PID: status.pid,
    Thread: status.thread,
    Job: status.job,
    Text: status.text,
    "Last run": status.lastRun,
    "Next run": status.nextRun,
    Failures: status.failures || null,
    "Last error": status.lastError && `${status.lastError.at} ${status.lastError.message}`,
    Spec: toYaml(spec),
  });
}

export function registerServices(program: Command): void {
  const services = clientCommand(program, "services").description("list, inspect, run, stop and resume services");
  const client = (): Client => new Client(services.opts());

  listCommand(services)
    .description("show the tree of services (the default)")
    .option("--parent <sid>", "only that one's children")
    .action(async ({ parent }: { parent?: string }) => {
      const page = await client().all<ServiceView>("/services", { parent });
      if (services.opts().json) return printJson(page);
      printTable(asTree(page.items), {
        service: ({ name, depth }) => "  ".repeat(Math.min(depth, DEEPEST_INDENT)) + name,
        state: ({ status }) => status.state,
        node: ({ status }) => status.node,
        pid: ({ status }) => status.pid,
        "last run": ({ status }) => toSecond(status.lastRun),
        "next run": ({ status }) => toSecond(status.nextRun),
        remark: ({ status }) =>
          remark(status.reason ?? (status.failures > 0 ? status.lastError?.message : status.text) ?? ""),
      });
    });

  services
    .command("show <sid>")
    .description("show a service's status and definition")
    .action(async (sid: string) => {
      const service = await client().get<ServiceView>(pathOf("services", sid));
      await (services.opts().json ? printJson(service) : printService(service));
    });

  services
    .command("logs <sid>")
    .description("print the newest 1,000 lines of a service's log, oldest first")
    .option("-f, --follow", "go on until Ctrl-C")
    .action(async (sid: string, { follow }: { follow?: boolean }) => {
      const read = async (query: object): Promise<LogLine[]> =>
        (await client().get<Page<LogLine>>(`${pathOf("services", sid)}/logs`, { limit: LARGEST_PAGE, ...query })).items;
      let cursor: string | undefined;
      for (let lines = (await read({})).reverse(); ; lines = await read({ order: "oldest", cursor })) {
        for (const line of lines) print(services.opts().json ? stringifyJson(line) : formatLogLine(line));
        if (!follow) return;
        cursor = lines.at(-1)?.id ?? cursor;
        if (lines.length < LARGEST_PAGE) await setTimeout(2 * ASK_EVERY);
      }
    });

  for (const [action, description] of Object.entries(ACTIONS)) {
    const command = services.command(`${action} <sid>`).description(description);
    if (action === "stop" || action === "disable") command.option("--wait", "return once all is still");
    command.action(async (sid: string, { wait }: { wait?: boolean }) => {
      const answer = await client().post<ServiceView>(`${pathOf("services", sid)}/${action}`);
      const service = wait ? await untilStill(client(), answer) : answer;
      const { state, stoppedBy } = service.status;
      if (services.opts().json) printJson(service);
      else print(`Service ${sid} is ${state}${stoppedBy && stoppedBy !== sid ? `, with ${stoppedBy}` : ""}.`);
    });
  }

  services
    .command("delete <sid>")
    .description("delete a service that has no children")
    .action(async (sid: string) => {
      await client().delete(pathOf("services", sid));
      if (services.opts().json) printJson({ name: sid, deleted: true });
      else print(`Deleted service ${sid}.`);
    });
}
