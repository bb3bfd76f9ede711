import { ActivityView, NodeView, PluginView } from "@millrace/sdk/api";
import type { Context } from "hono";
import type { z } from "zod";
import { type Caller, seesData } from "../../kernel/caller.ts";
import { nodeView } from "../../kernel/cluster/nodes.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { pageSchema, ShortPaging, slicePage } from "../../routing/paging.ts";
import { json, OPERATORS, type Route, route, VIEWERS } from "../../routing/route.ts";

function list<Item>(
  path: string,
  id: string,
  summary: string,
  schema: z.ZodType<Item>,
  all: (caller: Caller) => Item[] | Promise<Item[]>,
): Route {
  return route({
    method: "get",
    path,
    id,
    roles: VIEWERS,
    summary,
    query: ShortPaging,
    answers: { 200: { description: "A page of them", schema: pageSchema(schema) } },
    handle: async ({ caller, query }) => json(slicePage(await all(caller), query)),
  });
}

/** The nodes, and what they offer. */
export function nodeRoutes({ membership, plugins, catalogue, contexts }: Kernel): Route[] {
  const answers = { 200: { description: "The node", schema: NodeView } };
  const answer = async (c: Context): Promise<Response> =>
    json(nodeView(await membership.node(c.req.param("name") as string)));
  const toggle = (action: string, draining: boolean, summary: string): Route =>
    route({
      method: "post",
      path: `/nodes/{name}/${action}`,
      id: `${action}Node`,
      roles: OPERATORS,
      summary,
      answers,
      async handle({ c, audit }) {
        const name = c.req.param("name") as string;
        const before = nodeView(await membership.node(name));
        await membership.setDraining(name, draining);
        const after = nodeView(await membership.node(name));
        audit({ before: { state: before.state }, after: { state: after.state } });
        return json(after);
      },
    });

  return [
    list("/nodes", "listNodes", "List the nodes", NodeView, async () => (await membership.nodes()).map(nodeView)),
    route({
      method: "get",
      path: "/nodes/{name}",
      id: "getNode",
      roles: VIEWERS,
      summary: "Read a node",
      answers,
      handle: ({ c }) => answer(c),
    }),
    toggle("drain", true, "Make a node claim no more jobs; it is `drained` once its running ones have ended"),
    toggle("resume", false, "Let a drained node take jobs again"),
    list(
      "/plugins",
      "listPlugins",
      "List this node's plugins, with the errors of those that did not load",
      PluginView,
      (caller) =>
        plugins.views().map((view) => ({
          ...view,
          background: contexts.inBackground(view.name),
          error: seesData(caller) ? view.error : null,
        })),
    ),
    list(
      "/activities",
      "listActivities",
      "List the activities that can be enqueued, with their schemas",
      ActivityView,
      () => catalogue.views(),
    ),
  ];
}
