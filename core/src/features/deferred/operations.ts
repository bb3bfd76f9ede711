import { countMatching } from "../../store/jobs/filter.ts";
import type { Calls, Store } from "../../store/store.ts";
import { addChange, dropOldChanges, endChange, getChange, hasOldChanges, listChanges, nextChange } from "./queries.ts";
import { changeJobs } from "./turn.ts";

export { type Turn, takeTurn } from "./turn.ts";

export const deferredOperations = {
  reads: { getChange, listChanges, nextChange, hasOldChanges, countMatching },
  writes: { addChange, endChange, dropOldChanges, changeJobs },
};

export type DeferredStore = Store & Calls<typeof deferredOperations.reads & typeof deferredOperations.writes>;
