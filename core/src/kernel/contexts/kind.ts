import { jobsIn, SYSTEM_CONTEXT, UNFINISHED } from "../../store/records.ts";
import type { Store } from "../../store/store.ts";
import type { Definitions } from "../definitions/definitions.ts";
import type { DefinitionKind } from "../definitions/kind.ts";
import type { Catalogue } from "../plugins/catalogue.ts";
import { pluginOf } from "../plugins/names.ts";
import type { QueueSpec } from "../queues/spec.ts";
import { Refusal, unknownName } from "../refusal.ts";
import { ContextSpec, leavesOut } from "./spec.ts";

export function contextKind(
  store: Store,
  catalogue: Catalogue,
  queues: () => Definitions<QueueSpec>,
): DefinitionKind<ContextSpec> {
  return {
    name: "context",
    schema: ContextSpec,
    builtIn: { [SYSTEM_CONTEXT]: {} },

    check(name, spec) {
      if (name === SYSTEM_CONTEXT) checkSystem(spec);
      for (const [index, plugin] of (spec.plugins ?? []).entries()) {
        if (plugin !== "*") catalogue.checkPlugin(plugin, `plugins.${index}`);
      }
      const privileged = catalogue.views().flatMap((view) => (view.privileged ? [view.name] : []));
      for (const [index, activity] of spec.privileged.entries()) {
        const refuse = (message: string): Refusal => Refusal.invalid({ field: `privileged.${index}`, message });
        if (!privileged.includes(activity)) {
          const known = `The privileged activities are: ${privileged.join(", ") || "none"}.`;
          throw refuse(`the privileged activity ${unknownName(activity, privileged, known)}`);
        }
        if (leavesOut(spec, pluginOf(activity)))
          throw refuse(`${activity} could not run here. Add "${pluginOf(activity)}" to plugins.`);
      }
    },

    async checkDelete(context) {
      const queue = queues()
        .all()
        .find(({ spec }) => spec.context === context);
      if (queue) {
        throw new Refusal(
          "conflict",
          `the queue "${queue.name}" uses the context "${context}". Give it another, or delete it, first.`,
        );
      }
      const jobs = await unfinishedJobs(store, context);
      if (jobs === 0) return;
      throw new Refusal(
        "conflict",
        `the context "${context}" still has ${jobs} unfinished or broken jobs. Let them end, or cancel them, first.`,
      );
    },
  };
}

function checkSystem({ plugins, secrets }: ContextSpec): void {
  if (plugins) {
    throw Refusal.invalid({
      field: "plugins",
      message: `"system" takes no list. PUT /api/v1/plugins/{name} with {"background": false} takes a plugin out of it.`,
    });
  }
  if (secrets.length > 0) {
    throw Refusal.invalid({
      field: "secrets",
      message: '"system" holds every secret. Define another context for jobs that are to have fewer.',
    });
  }
}

export async function unfinishedJobs(store: Store, context: string): Promise<number> {
  return jobsIn(await store.countLanes({ context, stages: [...UNFINISHED, "broken"] }));
}
