import { ActivityView, NodeView, PluginView } from "@millrace/sdk/api";
import type { z } from "zod";
import { nodeView } from "../../kernel/cluster/nodes.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { pageSchema, ShortPaging, slicePage } from "../paging.ts";
import { json, type Route, route } from "../route.ts";

function list<Item>(
  path: string,
  id: string,
  summary: string,
  schema: z.ZodType<Item>,
  all: () => Item[] | Promise<Item[]>,
): Route {
  return route({
    method: "get",
    path,
    id,
    summary,
    query: ShortPaging,
    answers: { 200: { description: "A page of them", schema: pageSchema(schema) } },
    handle: async ({ query }) => json(slicePage(await all(), query)),
  });
}

/** The nodes, and what they offer. */
export function nodeRoutes({ membership, plugins, catalogue }: Kernel): Route[] {
  return [
    list("/nodes", "listNodes", "List the nodes", NodeView, async () => (await membership.nodes()).map(nodeView)),
    list(
      "/plugins",
      "listPlugins",
      "List this node's plugins, with the errors of those that did not load",
      PluginView,
      () => plugins.views(),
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
