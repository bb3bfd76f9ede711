import { setTimeout } from "node:timers/promises";
import type { LogLine, Page, ServiceAction, ServiceView } from "@millrace/sdk/api";
import { stringifyJson } from "@millrace/sdk/json";
import type { Command } from "commander";
import { type Client, LARGEST_PAGE, pathOf } from "./client/client.ts";
import { Collection } from "./client/collection.ts";
import { addWait } from "./client/options.ts";
import { formatLogLine } from "./jobs/follow.ts";
import { type Labelled, printTable, remark, toSecond } from "./output/table.ts";
import { note, print } from "./output/terminal.ts";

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

function fieldsOf({ name, version, spec, status }: ServiceView, toYaml: (value: unknown) => string): Labelled {
  return {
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
    "Last run": toSecond(status.lastRun),
    "Next run": toSecond(status.nextRun),
    Failures: status.failures || null,
    "Last error": status.lastError && `${status.lastError.at} ${status.lastError.message}`,
    Spec: toYaml(spec),
  };
}

export function registerServices(program: Command): void {
  const services = new Collection<ServiceView>(
    program,
    "services",
    "list, inspect, run, stop, resume, switch and delete services",
    { thing: "service", key: "sid" },
  );

  services
    .addList("list the services as a tree", (items) =>
      printTable(asTree(items), {
        service: ({ name, depth }) => "  ".repeat(Math.min(depth, DEEPEST_INDENT)) + name,
        state: ({ status }) => status.state,
        node: ({ status }) => status.node,
        pid: ({ status }) => status.pid,
        "last run": ({ status }) => toSecond(status.lastRun),
        "next run": ({ status }) => toSecond(status.nextRun),
        remark: ({ status }) =>
          remark(status.reason ?? (status.failures > 0 ? status.lastError?.message : status.text)),
      }),
    )
    .option("--parent <sid>", "only the children of this one");

  services.addShow("show a service's status and definition", fieldsOf);

  services
    .verb("logs", "print a service's newest 1,000 log lines, oldest first; --json prints one object a line")
    .option("-f, --follow", "go on until Ctrl-C")
    .action(async (sid: string, { follow }: { follow?: boolean }) => {
      const read = async (query: object): Promise<LogLine[]> =>
        (await services.client.get<Page<LogLine>>(`${services.pathOf(sid)}/logs`, { limit: LARGEST_PAGE, ...query }))
          .items;
      let cursor: string | undefined;
      for (let lines = (await read({})).reverse(); ; lines = await read({ order: "oldest", cursor })) {
        for (const line of lines) print(services.options.json ? stringifyJson(line) : formatLogLine(line));
        if (!follow) return;
        cursor = lines.at(-1)?.id ?? cursor;
        if (lines.length < LARGEST_PAGE) await setTimeout(2 * ASK_EVERY);
      }
    });

  for (const [action, description] of Object.entries(ACTIONS)) {
    const command = services.verb(action, description);
    if (action === "stop" || action === "disable") addWait(command, "return once all is still");
    command.action(async (sid: string, { wait }: { wait?: boolean }) => {
      const answer = await services.client.post<ServiceView>(`${services.pathOf(sid)}/${action}`);
      const service = wait ? await untilStill(services.client, answer) : answer;
      const { state, stoppedBy } = service.status;
      services.reportState(service, sid, stoppedBy && stoppedBy !== sid ? `${state}, with ${stoppedBy}` : state);
    });
  }

  services.addVersions();
  services.addDelete("delete a service that has no children");
}
