/** Figures about many jobs at once: their recent history, their counts, and their errors in groups. */

import { ErrorGroups, History, HistorySpan, JobCounts } from "@millrace/sdk/api";
import { JobFilter } from "../../kernel/jobs/filter.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { json, nameIn, OPERATORS, route, VIEWERS } from "../../routing/route.ts";
import type { Feature } from "../feature.ts";
import { groupByError } from "./error-groups.ts";
import type { OverviewStore } from "./operations.ts";
import { createSampler } from "./sampler.ts";

const MOST_EXAMINED = 1000;

export function createOverview(kernel: Kernel): Feature {
  const store = kernel.store as OverviewStore;
  const { start, stop, history } = createSampler(kernel);
  const routes = [
    route({
      method: "get",
      path: "/history",
      id: "getHistory",
      roles: VIEWERS,
      summary: "Read the recent throughput, backlog, wait and threads, of all queues or of one",
      query: JobFilter.pick({ queue: true }).extend({ span: HistorySpan.default("10m") }),
      answers: { 200: { description: "About 120 samples", schema: History } },
      async handle({ query: { span, queue } }) {
        await kernel.jobs.checkNames({ queue });
        return json(history(span, queue));
      },
    }),
    route({
      method: "get",
      path: "/job-counts",
      id: "countJobs",
      roles: VIEWERS,
      summary: "Count the jobs of a filter in each state",
      query: JobFilter.omit({ state: true }),
      answers: { 200: { description: "A number for each state", schema: JobCounts } },
      async handle({ query }) {
        await kernel.jobs.checkNames(query);
        return json(await store.countByState(query));
      },
    }),
    route({
      method: "get",
      path: "/queues/{name}/errors",
      id: "groupQueueErrors",
      roles: OPERATORS,
      summary: "Group a queue's newest 1,000 broken jobs by activity and error",
      answers: { 200: { description: "The groups", schema: ErrorGroups } },
      async handle({ c }) {
        const { name } = kernel.queues.get(nameIn(c));
        const found = await store.listBroken(name, MOST_EXAMINED + 1);
        const examined = found.slice(0, MOST_EXAMINED);
        return json({
          items: groupByError(examined),
          next: null,
          examined: examined.length,
          partial: found.length > MOST_EXAMINED,
        });
      },
    }),
  ];
  return { routes, start, stop };
}
