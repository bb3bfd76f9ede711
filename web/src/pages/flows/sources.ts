import type { BatchView, FlowView, ItemView, Page, RunSummary, RunView, StepView } from "@millrace/sdk/api";
import { pathOf, type Query } from "../../api/client.ts";
import type { ServerEvent } from "../../live/events.ts";
import { changed, concerns, definition, definitions } from "../../live/sources.ts";
import type { Source } from "../../live/use-live.ts";

export type Part = StepView | ItemView;

const movesRuns = changed("runs");
const movesFlows = (event: ServerEvent): boolean => movesRuns(event) || concerns("flow")(event);
/** A step has the state of its job. */
const movesSteps = (event: ServerEvent): boolean => movesRuns(event) || event.name === "jobs";

export const flows: Source<FlowView[]> = { ...definitions<FlowView>("flow"), changedBy: movesFlows };

export const flow = (name: string): Source<FlowView> => ({
  ...definition<FlowView>("flow", name),
  changedBy: movesFlows,
});

const listAt = <Item>(path: string, changedBy: typeof movesRuns, query: Query): Source<Page<Item>> => ({
  key: JSON.stringify([path, query]),
  load: (api) => api.get(path, query),
  changedBy,
});

export const runs = (query: Query): Source<Page<RunSummary>> => listAt("/runs", movesRuns, query);
export const batches = (query: Query): Source<Page<BatchView>> => listAt("/batches", movesRuns, query);
export const parts = (run: string, query: Query): Source<Page<Part>> =>
  listAt(pathOf("/runs", run, "steps"), movesSteps, query);

export const run = (id: string): Source<RunView> => ({
  key: id,
  load: (api) => api.get(pathOf("/runs", id)),
  changedBy: movesSteps,
});
