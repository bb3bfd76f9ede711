import { setTimeout } from "node:timers/promises";
import type { DeferredView, ServiceView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Collection } from "./client/collection.ts";
import { addWait, FOLLOW, stateOption } from "./client/options.ts";
import { addFilter, type Filter, JOB_STATES } from "./jobs/filter.ts";
import { remark, toSecond } from "./output/table.ts";
import { note } from "./output/terminal.ts";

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
  const deferred = new Collection<DeferredView>(
    program,
    "deferred",
    "change many jobs in the background, with progress",
    { thing: "change", things: "changes", key: "id" },
  );
  const report = (change: DeferredView): void =>
    deferred.report(change, `Change ${change.id} (${change.action}) is ${change.state}: ${progressOf(change)}.`);

  async function follow(first: DeferredView): Promise<void> {
    let change = first;
    let told = "";
    for (let toldAt = performance.now(); change.endedAt === null; ) {
      if (performance.now() - toldAt >= TELL_EVERY) {
        const { stoppedBy } = (await deferred.client.get<ServiceView>("/services/deferred")).status;
        const text = `${progressOf(change)}${stoppedBy ? `; it waits, since ${stoppedBy} is stopped or disabled` : "…"}`;
        if (text !== told) note(text);
        [told, toldAt] = [text, performance.now()];
      }
      await setTimeout(ASK_EVERY);
      change = await deferred.client.get<DeferredView>(deferred.pathOf(change.id));
    }
    report(change);
    if (change.state !== "succeeded") throw new Error(change.error ?? `change ${change.id} is ${change.state}`);
  }

  deferred
    .addList("list the changes, newest first", {
      id: ({ id }) => id,
      action: ({ action }) => action,
      state: ({ state }) => state,
      progress: progressOf,
      by: ({ by }) => by,
      created: ({ createdAt }) => toSecond(createdAt),
      filter: ({ filter }) => (filter === null ? null : remark(JSON.stringify(filter))),
    })
    .addOption(stateOption(["queued", "running", "succeeded", "broken", "cancelled"]));

  deferred.addShow("show a change with its progress", (change) => ({
    Id: change.id,
    Action: change.action,
    Filter: change.filter === null ? null : JSON.stringify(change.filter),
    State: change.state,
    Progress: progressOf(change),
    Error: change.error,
    By: change.by,
    Created: change.createdAt,
    Started: change.startedAt,
    Ended: change.endedAt,
  }));

  const start = deferred.command
    .command("start")
    .description("change all jobs that match a filter")
    .argument("<action>", "retry, cancel, remove, or restart for the jobs of profiles");
  addWait(addFilter(start, JOB_STATES), FOLLOW, { byDefault: true })
    .option("--filter <json>", "more fields of the filter, for restart")
    .option("--count", "only say how many jobs match")
    .action(async (action: string, { filter: more, count, wait, ...filter }: StartOptions) => {
      const asked = { action, filter: { ...moreOfFilter(more), ...filter } };
      if (count) {
        const answer = await deferred.client.post<{ count: number }>("/deferred/count", asked);
        return deferred.report(answer, String(answer.count));
      }
      const change = await deferred.client.post<DeferredView>("/deferred", asked);
      if (!wait) return report(change);
      note(`Change ${change.id} covers ${change.total.toLocaleString("en")} jobs. It goes on if you leave.`);
      await follow(change);
    });

  deferred
    .verb("follow", "show a change's progress until it has ended")
    .action(async (id: string) => follow(await deferred.client.get(deferred.pathOf(id))));

  deferred
    .verb("cancel", "stop a change; what it has done stays done")
    .action(async (id: string) => report(await deferred.client.post(`${deferred.pathOf(id)}/cancel`)));
}
