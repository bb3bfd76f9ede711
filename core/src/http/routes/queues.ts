import { QueueStatus } from "@millrace/sdk/api";
import { isAlive } from "../../kernel/cluster/nodes.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import type { QueueSpec } from "../../kernel/queues/spec.ts";
import { definitionRoutes } from "../../routing/definitions.ts";
import { nameIn, OPERATORS, type Route, route, VIEWERS } from "../../routing/route.ts";
import { audited, definitionAnswer, IF_MATCH, ifVersion, type Served, viewSchema } from "../../routing/served.ts";

export function queueRoutes({ queues, store, membership }: Kernel): Route[] {
  const served: Served<QueueSpec> = {
    definitions: queues,
    path: "/queues",
    readers: VIEWERS,
    status: QueueStatus,
    async statusesOf(names) {
      const [counts, nodes] = await Promise.all([store.countJobs(names), membership.nodes()]);
      const working = nodes.filter(isAlive).map((node) => new Map(Object.entries(node.working)));
      return names.map((name) => ({
        counts: counts.get(name),
        threads: working.reduce((sum, each) => sum + (each.get(name) ?? 0), 0),
      }));
    },
  };

  const toggle = (action: string, enabled: boolean, summary: string): Route =>
    route({
      method: "post",
      path: `/queues/{name}/${action}`,
      id: `${action}Queue`,
      roles: OPERATORS,
      summary,
      headers: IF_MATCH,
      answers: { 200: { description: "The queue", schema: viewSchema(served) } },
      handle: async ({ c, audit }) => {
        const name = nameIn(c);
        return definitionAnswer(served, audited(await queues.amend(name, { enabled }, ifVersion(c)), audit));
      },
    });

  return [
    ...definitionRoutes(served),
    toggle("pause", false, "Set `enabled: false`: running jobs end, and the others wait"),
    toggle("resume", true, "Set `enabled: true`"),
  ];
}
