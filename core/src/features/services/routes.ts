import { LogLine, SERVICE_ACTIONS, type ServiceAction, ServiceStatus, type ServiceView } from "@millrace/sdk/api";
import { z } from "zod";
import { type Caller, seesData } from "../../kernel/caller.ts";
import { logLineView } from "../../kernel/jobs/views.ts";
import { unknownInFilter } from "../../kernel/usual-refusals.ts";
import { definitionRoutes } from "../../routing/definitions.ts";
import { keysetPage, pageSchema, ShortPaging, slicePage } from "../../routing/paging.ts";
import { json, nameIn, OPERATORS, type Route, route, VIEWERS } from "../../routing/route.ts";
import { type Served, viewSchema } from "../../routing/served.ts";
import { act, type ServiceParts } from "./actions.ts";
import { notDefinable } from "./kind.ts";
import type { ServiceSpec } from "./spec.ts";
import { withoutData } from "./status.ts";
import type { Service } from "./tree.ts";

const SUMMARIES: Record<ServiceAction, string> = {
  run: "Start a cycle now, whatever the interval and the window",
  stop: "Stop the service and its subtree until it is resumed; MASTER also holds jobs and rules",
  resume: "Undo a stop",
  disable: "Set `enabled: false`, which stops its subtree too",
  enable: "Set `enabled: true`",
};

/** `show` gives the views of the services that `pick` chooses from the tree. */
export function serviceRoutes(parts: ServiceParts, show: (pick: () => Service[]) => Promise<ServiceView[]>): Route[] {
  const { definitions, store, tree } = parts;
  const served: Served<ServiceSpec> = {
    definitions,
    path: "/services",
    readers: VIEWERS,
    status: ServiceStatus,
    statusesOf: async (names) => (await show(() => names.map((name) => tree().get(name)))).map(({ status }) => status),
  };
  const answers = { 200: { description: "The service", schema: viewSchema(served) } };
  const forCaller = (caller: Caller, view: ServiceView): ServiceView => (seesData(caller) ? view : withoutData(view));

  async function answer(sid: string, caller: Caller): Promise<Response> {
    const [view] = (await show(() => [tree().get(sid)])) as [ServiceView];
    return json(forCaller(caller, view), 200, { etag: `"${view.version}"` });
  }

  function childrenOf(parent: string): Service[] {
    const known = tree().all.map(({ sid }) => sid);
    if (known.includes(parent)) return tree().get(parent).children;
    throw unknownInFilter("parent", parent, known);
  }

  // Services that plugins offer, and those that features manage, have no definition, and are listed all the same.
  const reading = [
    route({
      method: "get",
      path: "/services",
      id: "listServices",
      roles: VIEWERS,
      summary: "List the services, newest first",
      query: ShortPaging.extend({ parent: z.string().optional().describe("Only the children of this one") }),
      answers: { 200: { description: "A page of services", schema: pageSchema(viewSchema(served)) } },
      async handle({ caller, query: { parent, ...paging } }) {
        const all = parent === undefined ? tree().oldestFirst() : childrenOf(parent);
        const { items, next } = slicePage(all.toReversed(), paging);
        const views = await show(() => items.flatMap(({ sid }) => tree().find(sid) ?? []));
        return json({ items: views.map((view) => forCaller(caller, view)), next });
      },
    }),
    route({
      method: "get",
      path: "/services/{name}",
      id: "getService",
      roles: VIEWERS,
      summary: "Read the service",
      answers,
      handle: ({ c, caller }) => answer(nameIn(c), caller),
    }),
    route({
      method: "get",
      path: "/services/{name}/logs",
      id: "listServiceLogLines",
      roles: OPERATORS,
      summary: "List the log lines of the service's latest cycles",
      query: ShortPaging.extend({ order: z.enum(["newest", "oldest"]).default("newest").describe("Which come first") }),
      answers: { 200: { description: "A page of lines", schema: pageSchema(LogLine) } },
      async handle({ c, query: { limit, cursor, order } }) {
        const { sid } = tree().get(nameIn(c));
        const range = { order: order === "oldest" ? "asc" : "desc", limit: limit + 1, past: cursor } as const;
        return json(keysetPage(await store.listServiceLogs(sid, range), limit, ({ id }) => id, logLineView));
      },
    }),
  ];

  const changing = definitionRoutes(served)
    .filter(({ id }) => !reading.some((own) => own.id === id))
    .map(
      (usual): Route => ({
        ...usual,
        handle(request) {
          const sid = nameIn(request.c);
          if (usual.method === "delete" && tree().find(sid)?.managed) throw notDefinable(sid);
          return usual.handle(request);
        },
      }),
    );

  const actions = SERVICE_ACTIONS.map((action) =>
    route({
      method: "post",
      path: `/services/{name}/${action}`,
      id: `${action}Service`,
      roles: OPERATORS,
      summary: SUMMARIES[action],
      answers,
      async handle({ c, caller, audit }) {
        const sid = nameIn(c);
        audit(await act(parts, sid, action));
        return answer(sid, caller);
      },
    }),
  );
  return [...reading, ...changing, ...actions];
}
