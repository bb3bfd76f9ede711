import { DAY } from "../../kernel/days.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { StoreUnavailable } from "../../store/records.ts";
import type { Feature } from "../feature.ts";
import type { Services, SystemCycle } from "../services/index.ts";
import { type ChangeAction, jobActions } from "./actions.ts";
import type { DeferredStore } from "./operations.ts";
import { deferredRoutes } from "./routes.ts";
import type { ChangeRecord } from "./schema.ts";

export type { ChangeAction };

const SID = "deferred";
const KEEP = 30 * DAY;

export interface Deferred extends Feature {
  /** Adds an action, before the node starts. */
  offer<Filter>(name: string, action: ChangeAction<Filter>): void;
}

/** Long changes to many jobs, made one after another in the background. */
export function createDeferred(kernel: Kernel, services: Services): Deferred {
  const store = kernel.store as DeferredStore;
  const actions = new Map(jobActions(kernel, store));

  async function advance({ id, action: name, past, upTo, filter, caller }: ChangeRecord): Promise<void> {
    const action = actions.get(name);
    if (!action) throw new Error(`this node has no action "${name}"`);
    await action.advance(
      { change: id, after: past, upTo },
      action.filter.parse(JSON.parse(filter)),
      JSON.parse(caller),
    );
  }

  async function run({ signal, log, progress }: SystemCycle): Promise<object> {
    const worked = new Set<string>();
    for (let change = await store.nextChange(); change && !signal.aborted; change = await store.nextChange()) {
      worked.add(String(change.id));
      progress(`change ${change.id}, ${change.action}: ${change.done} of ${change.total} jobs`);
      try {
        await advance(change);
      } catch (error) {
        if (error instanceof StoreUnavailable) throw error;
        log.error(`change ${change.id} is broken`, { error });
        await store.endChange(change.id, (error as Error).message || String(error));
      }
    }
    return { changes: [...worked] };
  }

  services.register({
    sid: SID,
    title: { en: "Deferred changes", cs: "Odložené změny", sk: "Odložené zmeny" },
    description: {
      en: "Retries, cancels, removes or restarts all jobs of a filter, batch by batch",
      cs: "Po dávkách opakuje, ruší, odstraňuje nebo znovu spouští všechny úlohy podle filtru",
      sk: "Po dávkach opakuje, ruší, odstraňuje alebo znova spúšťa všetky úlohy podľa filtra",
    },
    every: "30s",
    hasWork: async () => (await store.nextChange()) !== undefined,
    run,
  });
  services.retain({
    name: "deferredChanges",
    hasExpired: () => store.hasOldChanges(KEEP),
    removeSome: () => store.dropOldChanges(KEEP),
  });

  return {
    offer: (name, action) => void actions.set(name, action),
    routes: deferredRoutes(store, actions),
    start: () => services.wake(SID),
  };
}
