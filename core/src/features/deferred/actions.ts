import type { z } from "zod";
import type { Caller } from "../../kernel/caller.ts";
import { BULK_FILTERS } from "../../kernel/jobs/filter.ts";
import type { BulkAction } from "../../kernel/jobs/jobs.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import type { DeferredStore, Turn } from "./operations.ts";

/** Something that can be done to every job of a filter. */
export interface ChangeAction<Filter = unknown> {
  filter: z.ZodType<Filter>;
  /** How many jobs match. Throws a Refusal if the change cannot be made. */
  count(filter: Filter, caller: Caller): Promise<number>;
  /** Changes one batch, in a store write that goes through `takeTurn`. An error breaks the change. */
  advance(turn: Turn, filter: Filter, caller: Caller): Promise<void>;
}

export function jobActions({ jobs }: Kernel, store: DeferredStore): [string, ChangeAction][] {
  const actionOf = (name: BulkAction): ChangeAction<z.output<(typeof BULK_FILTERS)[BulkAction]>> => ({
    filter: BULK_FILTERS[name],
    count: (filter) => jobs.checkBulk(name, filter).then(() => store.countMatching(filter)),
    async advance(turn, filter) {
      // A queue may have been deleted while the change waited.
      if (turn.after === 0) await jobs.checkBulk(name, filter);
      await store.changeJobs(turn, name, filter);
    },
  });
  const remove = actionOf("remove");
  return Object.entries({ retry: actionOf("retry"), cancel: actionOf("cancel"), remove, delete: remove });
}
