/** What the pages show: where each value comes from, and which events change it. */
import type {
  ActivityView,
  AlertSummary,
  AttemptView,
  DefinitionView,
  History,
  HistorySpan,
  JobCounts,
  JobView,
  NodeView,
  Page,
  PluginView,
  QueueView,
  ThrottleView,
  Why,
} from "@millrace/sdk/api";
import { pathOf, type Query } from "../api/client.ts";
import type { ServerEvent } from "./events.ts";
import type { Source } from "./use-live.ts";

export const byName = (a: { name: string }, b: { name: string }): number => a.name.localeCompare(b.name);

export const nodes: Source<NodeView[]> = {
  key: "nodes",
  load: (api) => api.all("/nodes"),
  changedBy: ({ name }) => name === "nodes" || name === "jobs",
  // A heartbeat is no event.
  restless: true,
};

export const queues: Source<QueueView[]> = {
  key: "queues",
  load: async (api) => (await api.all<QueueView>("/queues")).sort(byName),
  changedBy: () => true,
};

/** For `changedBy`: a feature's records, such as `runs`. */
export const changed =
  (what: string) =>
  (event: ServerEvent): boolean =>
    event.name === "changed" && event.data.what === what;

export const concerns = (kind: string, name?: string) => (event: ServerEvent) =>
  event.name === "definition" && event.data.kind === kind && (name === undefined || event.data.name === name);

/** All the definitions of a kind, by name: `definitions("rule")` reads `/rules`. */
export function definitions<View extends { name: string }>(kind: string): Source<View[]> {
  return { key: kind, load: async (api) => (await api.all<View>(`/${kind}s`)).sort(byName), changedBy: concerns(kind) };
}

/** The settings are the one definition of their kind, so their path has no name. */
export const definitionPath = (kind: string, name: string): string =>
  kind === "settings" ? "/settings" : pathOf(`/${kind}s`, name);

export function definition<View = DefinitionView>(kind: string, name: string): Source<View> {
  const path = definitionPath(kind, name);
  return { key: path, load: (api) => api.get(path), changedBy: concerns(kind, name) };
}

export const plugins: Source<PluginView[]> = {
  key: "plugins",
  load: (api) => api.all("/plugins"),
  changedBy: ({ name }) => name === "definition",
};

/** That of the node which serves the page. Its load changes with no event. */
export const throttle: Source<ThrottleView> = {
  key: "throttle",
  load: (api) => api.get("/throttle"),
  restless: true,
  rest: 2000,
};

export const alertSummary: Source<AlertSummary> = {
  key: "alerts",
  load: (api) => api.get("/alerts/summary"),
  changedBy: changed("alerts"),
};

export const activities: Source<ActivityView[]> = { key: "activities", load: (api) => api.all("/activities") };

export function jobs(query: Query): Source<Page<JobView>> {
  const { queue, exceptQueue, activity } = query;
  return {
    key: JSON.stringify(query),
    load: (api) => api.get("/jobs", query),
    // A change names only the new state, so one to any state may take a job off a filtered list.
    changedBy: (event) =>
      event.name === "jobs" &&
      event.data.changes.some(
        (it) => (!queue || it.queue === queue) && it.queue !== exceptQueue && (!activity || it.activity === activity),
      ),
  };
}

export function jobPath(id: string): string {
  return pathOf("/jobs", id);
}

export function mayConcern(id: string): (event: ServerEvent) => boolean {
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

/** A page of a job's attempts, the newest first. */
export function attempts(id: string, limit: number, cursor?: string): Source<Page<AttemptView>> {
  return {
    key: `${id} ${cursor}`,
    load: (api) => api.get(`${jobPath(id)}/attempts`, { limit, cursor }),
    changedBy: mayConcern(id),
  };
}

/** The node takes a sample this often. */
const SAMPLED_EVERY = 5000;

export function trend(span: HistorySpan, queue?: string): Source<History> {
  return {
    key: `${span} ${queue}`,
    load: (api) => api.get("/history", { span, queue }),
    restless: true,
    rest: SAMPLED_EVERY,
  };
}

/** How many jobs of a filter are in each state. */
export function jobCounts(filter: Query): Source<JobCounts> {
  return {
    key: JSON.stringify(filter),
    load: (api) => api.get("/job-counts", filter),
    changedBy: ({ name }) => name === "jobs",
    rest: 2000,
  };
}
