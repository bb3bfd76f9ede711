import { BatchView, ItemView, RunState, RunSummary, RunView, StepView } from "@millrace/sdk/api";
import { z } from "zod";
import { seesData } from "../../../kernel/caller.ts";
import { milliseconds } from "../../../kernel/duration.ts";
import { Refusal } from "../../../kernel/refusal.ts";
import { unknownInFilter } from "../../../kernel/usual-refusals.ts";
import { keysetPage, Paging, pageSchema } from "../../../routing/paging.ts";
import {
  EVERY_ROLE,
  integerParameter,
  json,
  OPERATORS,
  type Route,
  type RouteRequest,
  route,
  VIEWERS,
} from "../../../routing/route.ts";
import { Wait } from "../../../routing/starting.ts";
import { LONGEST_KEY } from "../batch-key.ts";
import type { RunRecord } from "../queries/find.ts";
import type { Runs } from "../runs.ts";
import type { FlowParts } from "../start-by-caller.ts";
import { batchView, partView, runSummary } from "../views.ts";

const number = integerParameter(z.int().min(1)).optional();
const answers = { 200: { description: "The run", schema: RunView } };

export function runRoutes({ kernel, store, flows }: FlowParts, runs: Runs): Route[] {
  const runOf = ({ c, caller }: RouteRequest): Promise<RunRecord> => runs.get(c.req.param("id") as string, caller);

  function action(verb: "resume" | "cancel", summary: string): Route {
    return route({
      method: "post",
      path: `/runs/{id}/${verb}`,
      id: `${verb}Run`,
      roles: OPERATORS,
      summary,
      answers,
      async handle(request) {
        const run = await runOf(request);
        await runs[verb](run);
        const view = await runs.view(run, request.caller);
        request.audit({ before: { flow: run.flow, state: run.state }, after: { flow: run.flow, state: view.state } });
        return json(view);
      },
    });
  }

  return [
    route({
      method: "get",
      path: "/runs",
      id: "listRuns",
      roles: VIEWERS,
      summary: "List runs, newest first",
      query: Paging.extend({ flow: z.string().optional(), state: RunState.optional(), batch: number }),
      answers: { 200: { description: "A page of runs", schema: pageSchema(RunSummary) } },
      async handle({ caller, query: { limit, cursor, ...filter } }) {
        if (filter.flow !== undefined && !flows.everDefined(filter.flow))
          throw unknownInFilter("flow", filter.flow, flows.names());
        const found = await store.listRuns(filter, limit + 1, cursor);
        const view = (run: RunRecord): RunSummary => runSummary(run, seesData(caller));
        return json(keysetPage(found, limit, ({ id }) => id, view));
      },
    }),
    route({
      method: "get",
      path: "/runs/{id}",
      id: "getRun",
      roles: EVERY_ROLE,
      summary: "Read a run with its steps",
      query: Wait,
      answers,
      async handle(request) {
        const { c, caller, query, readmit } = request;
        const run = await runOf(request);
        if (query.wait === undefined) return json(await runs.view(run, caller));
        await kernel.jobs.ends.until(run.id, milliseconds(query.wait), c.req.raw.signal);
        return json(await runs.view(run, await readmit()));
      },
    }),
    route({
      method: "get",
      path: "/runs/{id}/steps",
      id: "listRunSteps",
      roles: EVERY_ROLE,
      summary: "List the steps of a run or of a sub-flow, or the items of a forEach, in their order",
      query: Paging.extend({
        of: number.describe("The `jobId` of a step or an item that has `counts`"),
        state: z.enum(["active", "succeeded", "broken", "cancelled"]).optional(),
      }),
      answers: { 200: { description: "A page of steps or items", schema: pageSchema(z.union([StepView, ItemView])) } },
      async handle(request) {
        const { limit, cursor = 0, of, state } = request.query;
        const found = await runs.parts(await runOf(request), { of, state, from: cursor, limit: limit + 1 });
        const view = (part: (typeof found)[number]) => partView(part, seesData(request.caller));
        return json(keysetPage(found, limit, ({ position }) => position + 1, view));
      },
    }),
    action("resume", "Run again the steps that are broken or cancelled, and go on from there"),
    action("cancel", "Cancel a run with all its steps, and wait until they have stopped"),
    route({
      method: "get",
      path: "/batches",
      id: "listBatches",
      roles: VIEWERS,
      summary: "List batches with their runs, newest first",
      query: Paging.extend({ key: z.string().max(LONGEST_KEY).optional() }),
      answers: { 200: { description: "A page of batches", schema: pageSchema(BatchView) } },
      async handle({ caller, query: { limit, cursor, key } }) {
        if (key !== undefined && !seesData(caller))
          throw Refusal.forbidden({ field: "key", message: "a viewer may not see keys, nor search by one" });
        const found = await store.listBatches(key, limit + 1, cursor);
        const view = (batch: (typeof found)[number]): BatchView => batchView(batch, seesData(caller));
        return json(keysetPage(found, limit, ({ id }) => id, view));
      },
    }),
  ];
}
