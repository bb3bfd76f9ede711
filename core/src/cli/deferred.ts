import { setTimeout } from "node:timers/promises";
import type { DeferredView, ServiceView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Client, pathOf } from "./client/client.ts";
import { clientCommand, listCommand } from "./client/options.ts";
import { addPaging, type PagingOptions, printPage } from "./client/paging.ts";
import { addFilter, type Filter } from "./jobs/filter.ts";
import { remark, toSecond } from "./output/table.ts";
import { note, print, printJson } from "./output/terminal.ts";

const ASK_EVERY = 200;
const TELL_EVERY = 2000;

type StartOptions = Filter & { filter?: string; count?: boolean; wait: boolean };

const progressOf = ({ done, total }: DeferredView): string =>
  `${done.toLocaleString("en")} of ${total.toLocaleString("en")} jobs`;

function moreOfFilter(json = "{}"): object {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new Error(`--filter is not JSON: ${(error as Error).message}`);
  }
}

export function registerDeferred(program: Command): void {
  const deferred = clientCommand(program, "deferred").description("change many jobs in the background, with progress");
  const client = (): Client => new Client(deferred.opts());
  const report = (change: DeferredView): void =>
    deferred.opts().json
      ? printJson(change)
      : print(`Change ${change.id} (${change.action}) is ${change.state}: ${progressOf(change)}.`);

  async function follow(first: DeferredView): Promise<void> {
    let change = first;
    let told = "";
    for (let toldAt = performance.now(); change.endedAt === null; ) {
      if (performance.now() - toldAt >= TELL_EVERY) {
        const { stoppedBy } = (await client().get<ServiceView>("/services/deferred")).status;
        const text = `${progressOf(change)}${stoppedBy ? `; it waits, since ${stoppedBy} is stopped or disabled` : "…"}`;
        if (text !== told) note(text);
        [told, toldAt] = [text, performance.now()];
      }
      await setTimeout(ASK_EVERY);
      change = await client().get<DeferredView>(pathOf("deferred", change.id));
    }
    report(change);
    if (change.state !== "succeeded") throw new Error(change.error ?? `change ${change.id} is ${change.state}`);
  }

  addPaging(listCommand(deferred))
    .description("list the changes, newest first (the default)")
    .action((options: PagingOptions) =>
      printPage<DeferredView>(deferred.opts(), "/deferred", options, "changes", {
        id: ({ id }) => id,
        action: ({ action }) => action,
        state: ({ state }) => state,
        progress: progressOf,
        by: ({ by }) => by,
        created: ({ createdAt }) => toSecond(createdAt),
        filter: ({ filter }) => (filter === null ? null : remark(JSON.stringify(filter))),
      }),
    );

  addFilter(deferred.command("start <action>"), ["scheduled", "queued", "running", "succeeded", "broken", "cancelled"])
    .description("retry, cancel, remove or restart all jobs that match a filter, and follow that")
    .option("--filter <json>", "more fields of the filter, for restart")
    .option("--count", "only say how many jobs match")
    .option("--no-wait", "return at once")
    .action(async (action: string, { filter: more, count, wait, ...filter }: StartOptions) => {
      const asked = { action, filter: { ...moreOfFilter(more), ...filter } };
      if (count) {
        const answer = await client().post<{ count: number }>("/deferred/count", asked);
        return deferred.opts().json ? printJson(answer) : print(String(answer.count));
      }
      const change = await client().post<DeferredView>("/deferred", asked);
      if (!wait) return report(change);
      note(`Change ${change.id} covers ${change.total.toLocaleString("en")} jobs. It goes on if you leave.`);
      await follow(change);
    });

  deferred
    .command("follow <id>")
    .description("show a change's progress until it has ended")
    .action(async (id: string) => follow(await client().get(pathOf("deferred", id))));

  deferred
    .command("cancel <id>")
    .description("stop a change; what it has done stays done")
    .action(async (id: string) => report(await client().post(`${pathOf("deferred", id)}/cancel`)));
}
