import type { NewJob } from "../../store/jobs/enqueue.ts";
import type { Calls, Store } from "../../store/store.ts";
import { flowStandings, getRun, listBatches, listRuns } from "./queries/find.ts";
import { followJobs } from "./queries/follow.ts";
import { runTraced, stepBegun, stepSkipped } from "./queries/hold.ts";
import { activeJobOfRun, inspectRun, listParts } from "./queries/inspect.ts";
import { runBegun, runNumbers, startFlow, startRun } from "./queries/open.ts";
import { resumeRun } from "./queries/resume.ts";
import { hasExpiredRuns, sweepRuns } from "./queries/sweep.ts";
import { runValues } from "./queries/values.ts";
import { RUN_WATCHER } from "./terms.ts";

export const flowOperations = {
  reads: {
    getRun,
    runNumbers,
    inspectRun,
    listParts,
    activeJobOfRun,
    listRuns,
    listBatches,
    flowStandings,
    runValues,
    hasExpiredRuns,
  },
  writes: { startRun, resumeRun, sweepRuns },
  weights: { startRun: ({ input }: NewJob) => 2 * Buffer.byteLength(input) + 1000 },
  watchers: { [RUN_WATCHER]: followJobs },
  effects: { startFlow, runBegun, runTraced, stepBegun, stepSkipped },
};

export type FlowStore = Store & Calls<typeof flowOperations.reads & typeof flowOperations.writes>;
