import { NodeView } from "@millrace/sdk/api";
import { nodeView } from "../../kernel/cluster/nodes.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { listRoute } from "../../routing/list-route.ts";
import { json, nameIn, OPERATORS, type Route, route, VIEWERS } from "../../routing/route.ts";

export function nodeRoutes({ membership }: Kernel): Route[] {
  const answers = { 200: { description: "The node", schema: NodeView } };
  const viewOf = async (name: string): Promise<NodeView> => nodeView(await membership.node(name));
  const toggle = (action: string, draining: boolean, summary: string): Route =>
    route({
      method: "post",
      path: `/nodes/{name}/${action}`,
      id: `${action}Node`,
      roles: OPERATORS,
      summary,
      answers,
      async handle({ c, audit }) {
        const name = nameIn(c);
        const before = await viewOf(name);
        await membership.setDraining(name, draining);
        const after = await viewOf(name);
        audit({ before: { state: before.state }, after: { state: after.state } });
        return json(after);
      },
    });

  return [
    listRoute({
      path: "/nodes",
      id: "listNodes",
      summary: "List the nodes",
      item: NodeView,
      all: async () => (await membership.nodes()).map(nodeView),
    }),
    route({
      method: "get",
      path: "/nodes/{name}",
      id: "getNode",
      roles: VIEWERS,
      summary: "Read a node",
      answers,
      handle: async ({ c }) => json(await viewOf(nameIn(c))),
    }),
    toggle("drain", true, "Make a node claim no more jobs; it is `drained` once its running ones have ended"),
    toggle("resume", false, "Let a drained node take jobs again"),
  ];
}
