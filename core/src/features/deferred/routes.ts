import { DeferredState, DeferredView } from "@millrace/sdk/api";
import type { Context } from "hono";
import { z } from "zod";
import { type Caller, seesData } from "../../kernel/caller.ts";
import { iso, isoOrNull } from "../../kernel/iso.ts";
import { parseOrRefuse, Refusal, unknownName } from "../../kernel/refusal.ts";
import { wrongState } from "../../kernel/usual-refusals.ts";
import { keysetPage, Paging, pageSchema } from "../../routing/paging.ts";
import { recordAt } from "../../routing/record-at.ts";
import { json, OPERATORS, type Route, type RouteRequest, route, VIEWERS } from "../../routing/route.ts";
import type { ChangeAction } from "./actions.ts";
import type { DeferredStore } from "./operations.ts";
import type { ChangeRecord } from "./schema.ts";

const Asked = z.strictObject({
  action: z.string().describe("`retry`, `cancel`, `remove` (also called `delete`), or `restart` for profiles' jobs"),
  filter: z.looseObject({}).describe("As for `POST /jobs/retry`, `/jobs/cancel` and `/jobs/remove`"),
});

function viewOf(change: ChangeRecord, caller: Caller): DeferredView {
  const { id, action, state, total, done } = change;
  return {
    id: String(id),
    action,
    state,
    total,
    done,
    ...(seesData(caller)
      ? { filter: JSON.parse(change.filter), error: JSON.parse(change.error ?? "null") }
      : { filter: null, error: null, withheld: true }),
    by: (JSON.parse(change.caller) as Caller).name,
    createdAt: iso(change.createdAt),
    startedAt: isoOrNull(change.startedAt),
    endedAt: isoOrNull(change.endedAt),
  };
}

export function deferredRoutes(store: DeferredStore, actions: Map<string, ChangeAction>): Route[] {
  const changeAt = (c: Context): Promise<ChangeRecord> => recordAt(c, "deferred change", store.getChange);

  async function survey({ body, caller }: RouteRequest): Promise<{ action: string; filter: object; count: number }> {
    const { action, filter } = parseOrRefuse(Asked, body);
    const known = actions.get(action);
    if (!known) {
      const message = unknownName(action, actions.keys(), `The actions are: ${[...actions.keys()].join(", ")}.`);
      throw Refusal.invalid({ field: "action", message });
    }
    try {
      return { action, filter, count: await known.count(parseOrRefuse(known.filter, filter), caller) };
    } catch (error) {
      throw error instanceof Refusal && error.faults.length > 0 ? error.within("filter") : error;
    }
  }

  return [
    route({
      method: "post",
      path: "/deferred/count",
      id: "countDeferred",
      summary: "Check a deferred change and count its jobs, changing nothing",
      roles: OPERATORS,
      audited: false,
      body: Asked,
      answers: { 200: { description: "How many jobs match", schema: z.object({ count: z.int() }) } },
      handle: async (request) => json({ count: (await survey(request)).count }),
    }),
    route({
      method: "post",
      path: "/deferred",
      id: "createDeferred",
      summary: "Change all jobs that match a filter, in the background",
      roles: OPERATORS,
      body: Asked,
      answers: { 202: { description: "The change", schema: DeferredView } },
      async handle(request) {
        const { caller, audit } = request;
        const upTo = await store.newestJobId();
        const { action, filter, count: total } = await survey(request);
        const texts = { caller: JSON.stringify(caller), filter: JSON.stringify(filter) };
        const change = await store.addChange({ action, total, upTo, ...texts });
        audit({ target: `/deferred/${change.id}`, after: { action, filter, total } });
        return json(viewOf(change, caller), 202);
      },
    }),
    route({
      method: "get",
      path: "/deferred",
      id: "listDeferred",
      summary: "List the deferred changes, newest first",
      roles: VIEWERS,
      query: Paging.extend({ state: DeferredState.optional() }),
      answers: { 200: { description: "A page of changes", schema: pageSchema(DeferredView) } },
      async handle({ query: { state, limit, cursor }, caller }) {
        const rows = await store.listChanges(state, limit + 1, cursor);
        const view = (change: ChangeRecord): DeferredView => viewOf(change, caller);
        return json(keysetPage(rows, limit, ({ id }) => id, view));
      },
    }),
    route({
      method: "get",
      path: "/deferred/{id}",
      id: "getDeferred",
      summary: "Read how far a deferred change has come",
      roles: VIEWERS,
      answers: { 200: { description: "The change", schema: DeferredView } },
      handle: async ({ c, caller }) => json(viewOf(await changeAt(c), caller)),
    }),
    route({
      method: "post",
      path: "/deferred/{id}/cancel",
      id: "cancelDeferred",
      summary: "Stop a deferred change. What it has done stays done",
      roles: OPERATORS,
      answers: { 200: { description: "The change", schema: DeferredView } },
      async handle({ c, caller, audit }) {
        const before = await changeAt(c);
        const ended = await store.endChange(before.id);
        const after = await changeAt(c);
        if (!ended)
          throw wrongState(
            "deferred change",
            after.id,
            after.state,
            "only one that is queued or running can be cancelled",
          );
        audit({ before: { state: before.state }, after: { state: after.state, done: after.done } });
        return json(viewOf(after, caller));
      },
    }),
  ];
}
