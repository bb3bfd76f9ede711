import { ActivityView, PluginSettingsView, PluginView } from "@millrace/sdk/api";
import type { Context } from "hono";
import { z } from "zod";
import { seesData } from "../../kernel/caller.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { PluginSpec } from "../../kernel/plugins/kind.ts";
import { parseOrRefuse } from "../../kernel/refusal.ts";
import { noSuchName } from "../../kernel/usual-refusals.ts";
import { listRoute } from "../../routing/list-route.ts";
import { ADMINS, json, nameIn, type Route, route } from "../../routing/route.ts";

const Change = z.strictObject({
  background: z
    .boolean()
    .optional()
    .describe(`${PluginSpec.shape.background.description}. Absent beside \`config\`: as it is`),
  config: PluginSpec.shape.config.nullable().describe("Replaces the whole of it. Null removes it. Absent: as it is"),
});

export function pluginRoutes({ contexts, catalogue, plugins }: Kernel): Route[] {
  const { switches } = contexts;
  const answers = { 200: { description: "The plugin's settings", schema: PluginSettingsView } };
  const specOf = (name: string): PluginSpec => switches.find(name)?.spec ?? PluginSpec.parse({});
  const views = (): PluginView[] =>
    plugins.views().map((view) => ({ ...view, background: contexts.inBackground(view.name) }));

  function pluginIn(c: Context): string {
    const name = nameIn(c);
    if (catalogue.plugins.has(name)) return name;
    throw noSuchName("plugin", name, catalogue.plugins);
  }

  function save(name: string, { background, config }: z.infer<typeof Change>): ReturnType<typeof switches.save> {
    if (config !== undefined)
      return switches.save(name, { background: background ?? specOf(name).background, ...(config && { config }) });
    // A configuration that no longer fits must not keep anyone from switching the plugin off.
    const part = { background: background ?? true };
    return switches.find(name) ? switches.amend(name, part) : switches.save(name, part);
  }

  return [
    listRoute({
      path: "/plugins",
      id: "listPlugins",
      summary: "List this node's plugins, with the errors of those that did not load",
      item: PluginView,
      all: (caller) => views().map((view) => ({ ...view, error: seesData(caller) ? view.error : null })),
    }),
    listRoute({
      path: "/activities",
      id: "listActivities",
      summary: "List the activities that can be enqueued, with their schemas",
      item: ActivityView,
      all: () => catalogue.views(),
    }),
    route({
      method: "post",
      path: "/plugins/reload",
      id: "reloadPlugins",
      roles: ADMINS,
      summary: "Load this node's plugins again; it answers once the new code serves",
      answers: {
        200: {
          description: "All the plugins. One that is `loaded` and has an error goes on in its earlier version",
          schema: z.object({ items: z.array(PluginView) }),
        },
      },
      async handle({ audit }) {
        const states = () =>
          Object.fromEntries(plugins.views().map(({ name, state, version }) => [name, { state, version }]));
        const before = states();
        await plugins.reload();
        audit({ before, after: states() });
        return json({ items: views() });
      },
    }),
    route({
      method: "get",
      path: "/plugins/{name}",
      id: "getPlugin",
      roles: ADMINS,
      summary: "Read a plugin's switch, its configuration, and the schema of that",
      answers,
      handle({ c }) {
        const name = pluginIn(c);
        return json({ name, ...specOf(name), schema: catalogue.configs.get(name) });
      },
    }),
    route({
      method: "put",
      path: "/plugins/{name}",
      id: "switchPlugin",
      roles: ADMINS,
      summary: "Configure a plugin, include it in background processing, or take it out",
      body: Change,
      answers,
      async handle({ c, body, audit }) {
        const name = pluginIn(c);
        const { before, spec } = await save(name, parseOrRefuse(Change, body));
        audit({ before: before ?? PluginSpec.parse({}), after: spec });
        return json({ name, ...spec });
      },
    }),
  ];
}
