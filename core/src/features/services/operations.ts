import { weightOfJobs } from "../../store/room.ts";
import type { Calls, Store } from "../../store/store.ts";
import { commitAdded, dropSeat, listServiceLogs, saveSeat, startCycle } from "./cycle-queries.ts";
import { WATCHER } from "./names.ts";
import {
  doomCycles,
  forceCycle,
  hasCyclesToKill,
  readServices,
  reportCycles,
  switchService,
  watchCycles,
} from "./queries.ts";
import { wakeService } from "./wake.ts";

export { HOUSEKEEPER } from "./names.ts";
export { wakeService };

export const serviceOperations = {
  reads: { readServices, hasCyclesToKill, listServiceLogs },
  writes: {
    saveSeat,
    startCycle,
    commitAdded,
    dropSeat,
    switchService,
    forceCycle,
    reportCycles,
    doomCycles,
    wakeElsewhere: async (...args: Parameters<typeof wakeService>) => wakeService(...args),
  },
  weights: { commitAdded: weightOfJobs },
  watchers: { [WATCHER]: watchCycles },
};

export type ServiceStore = Store & Calls<typeof serviceOperations.reads & typeof serviceOperations.writes>;
