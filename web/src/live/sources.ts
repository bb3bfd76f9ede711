/** What the pages show: where each value comes from, and which events change it. */
import type { ActivityView, JobView, NodeView, Page, PluginView, QueueView, Why } from "@millrace/sdk/api";
import type { ServerEvent } from "./events.ts";
import type { Source } from "./use-live.ts";

export type JobFilter = { state?: string; queue?: string; activity?: string };

export const nodes: Source<NodeView[]> = {
  key: "nodes",
  load: (api) => api.all("/nodes"),
  changedBy: ({ name }) => name === "nodes" || name === "jobs",
  // A heartbeat is no event.
  restless: true,
};

export const queues: Source<QueueView[]> = {
  key: "queues",
  load: async (api) => (await api.all<QueueView>("/queues")).sort((a, b) => a.name.localeCompare(b.name)),
  changedBy: () => true,
};

export const plugins: Source<PluginView[]> = { key: "plugins", load: (api) => api.all("/plugins") };

export const activities: Source<ActivityView[]> = { key: "activities", load: (api) => api.all("/activities") };

export function jobs(query: JobFilter & { limit: number; cursor?: string }): Source<Page<JobView>> {
  const { queue, activity } = query;
  return {
    key: JSON.stringify(query),
    load: (api) => api.get("/jobs", query),
    // A change names only the new state, so one to any state may take a job off a filtered list.
    changedBy: (event) =>
      event.name === "jobs" &&
      event.data.changes.some((it) => (!queue || it.queue === queue) && (!activity || it.activity === activity)),
  };
}

export function jobPath(id: string): string {
  return `/jobs/${encodeURIComponent(id)}`;
}

function mayConcern(id: string): (event: ServerEvent) => boolean {
  return (event) =>
    event.name === "jobs" && event.data.changes.some(({ ids, count }) => count > ids.length || ids.includes(id));
}

export function job(id: string): Source<JobView> {
  return { key: id, load: (api) => api.get(jobPath(id)), changedBy: mayConcern(id) };
}

/** Other jobs, queues and nodes all bear on why a job waits. */
export function why(id: string): Source<Why> {
  return { key: id, load: (api) => api.get(`${jobPath(id)}/why`), changedBy: () => true };
}

/** A page of a job's attempts or log lines, the newest first. */
export function history<Item>(
  id: string,
  list: "attempts" | "logs",
  limit: number,
  cursor?: string,
): Source<Page<Item>> {
  return {
    key: JSON.stringify([id, list, cursor]),
    load: (api) => api.get(`${jobPath(id)}/${list}`, { limit, cursor, order: list === "logs" ? "newest" : undefined }),
    changedBy: mayConcern(id),
  };
}
