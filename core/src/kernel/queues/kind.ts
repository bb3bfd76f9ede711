import { jobsIn, UNFINISHED } from "../../store/records.ts";
import type { Store } from "../../store/store.ts";
import type { Contexts } from "../contexts/contexts.ts";
import type { DefinitionKind } from "../definitions/kind.ts";
import type { Catalogue } from "../plugins/catalogue.ts";
import { Refusal } from "../refusal.ts";
import { STANDARD_QUEUE, SYSTEM_QUEUE } from "./names.ts";
import { QueueSpec } from "./spec.ts";

export function queueKind(store: Store, catalogue: Catalogue, contexts: Contexts): DefinitionKind<QueueSpec> {
  return {
    name: "queue",
    schema: QueueSpec,
    builtIn: { [STANDARD_QUEUE]: {}, [SYSTEM_QUEUE]: { keep: "1h" } },

    check(name, { activity, context, extensions }) {
      if (activity !== undefined && (name === STANDARD_QUEUE || name === SYSTEM_QUEUE)) {
        throw Refusal.invalid({
          field: "activity",
          message: `"${name}" cannot be kept for one activity. Define another queue for it.`,
        });
      }
      if (name === SYSTEM_QUEUE && extensions.length > 0) {
        throw Refusal.invalid({
          field: "extensions",
          message: "the built-in activities run no plugin code, so this queue takes none",
        });
      }
      if (name === SYSTEM_QUEUE && context !== undefined) {
        throw Refusal.invalid({
          field: "context",
          message: "the built-in activities run no plugin code, so this queue takes none",
        });
      }
      if (activity !== undefined) catalogue.checkActivity(activity);
      if (context !== undefined) contexts.checkName(context, "context");
      if (context !== undefined && activity !== undefined) contexts.checkActivity(context, activity);
      catalogue.checkExtensions(extensions);
    },

    async checkDelete(queue) {
      const jobs = jobsIn(await store.countLanes({ queue, stages: [...UNFINISHED, "broken"] }));
      if (jobs === 0) return;
      throw new Refusal(
        "conflict",
        `the queue "${queue}" still has ${jobs} unfinished or broken jobs. Let them end, or cancel them, first.`,
      );
    },
  };
}
