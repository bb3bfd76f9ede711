import { AsyncLocalStorage } from "node:async_hooks";
import type { ExecutedJob } from "./job.ts";

/** Whose code is running. It follows timers and promises, so it still names a job after that job has ended. */
export const owner = new AsyncLocalStorage<ExecutedJob | { source: number }>();
