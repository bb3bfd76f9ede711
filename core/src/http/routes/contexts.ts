import { ContextStatus, PluginSwitchView } from "@millrace/sdk/api";
import { unfinishedJobs } from "../../kernel/contexts/kinds.ts";
import { PluginSwitch } from "../../kernel/contexts/spec.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { Refusal, unknownName } from "../../kernel/refusal.ts";
import { definitionRoutes } from "../../routing/definitions.ts";
import { ADMINS, json, type Route, route } from "../../routing/route.ts";

export function contextRoutes({ contexts, queues, catalogue, store }: Kernel): Route[] {
  const statusOf = async (name: string): Promise<ContextStatus> => ({
    queues: queues.all().flatMap((queue) => (queue.spec.context === name ? [queue.name] : [])),
    unfinishedJobs: await unfinishedJobs(store, name),
  });

  return [
    ...definitionRoutes({
      definitions: contexts.definitions,
      path: "/contexts",
      readers: ADMINS,
      status: ContextStatus,
      statusesOf: (names) => Promise.all(names.map(statusOf)),
    }),
    route({
      method: "put",
      path: "/plugins/{name}",
      id: "switchPlugin",
      roles: ADMINS,
      summary: "Include a plugin in background processing, or take it out",
      body: PluginSwitch,
      answers: { 200: { description: "The plugin's switch", schema: PluginSwitchView } },
      async handle({ c, body, audit }) {
        const name = c.req.param("name") as string;
        if (!catalogue.plugins.has(name)) {
          const unknown = unknownName(name, catalogue.plugins, "GET /api/v1/plugins lists them.");
          throw new Refusal("not-found", `the plugin ${unknown}`);
        }
        const { before, spec } = await contexts.switches.save(name, body);
        audit({ before: before ?? PluginSwitch.parse({}), after: spec });
        return json({ name, ...spec });
      },
    }),
  ];
}
