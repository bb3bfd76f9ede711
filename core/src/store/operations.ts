import { listCatalogue, publishPlugins } from "./catalogue.ts";
import { definitionVersions, fileHistory, latestDefinitions, recordText, saveDefinition } from "./definitions.ts";
import {
  addThrottled,
  appendLogs,
  cutLog,
  listAttempts,
  listLogs,
  markRunning,
  saveProgress,
} from "./jobs/attempt-trail.ts";
import { cancel, stopRequests } from "./jobs/cancel.ts";
import { claim } from "./jobs/claim.ts";
import { countJobs, countLanes } from "./jobs/counts.ts";
import { enqueue } from "./jobs/enqueue.ts";
import { endedAmong, getBriefJob, getInput, getJob, listJobs, newestJobId } from "./jobs/find.ts";
import { finish } from "./jobs/finish.ts";
import { keyHolder } from "./jobs/lock-line.ts";
import { nextDueAt, promote } from "./jobs/promote.ts";
import { rateUse, redateGrants } from "./jobs/rate.ts";
import { remove } from "./jobs/remove.ts";
import { releaseUnheld, rescue } from "./jobs/rescue.ts";
import { retry } from "./jobs/retry.ts";
import { getPluginState, getStep, saveStep, setPluginState } from "./jobs/saved-values.ts";
import { hasExpired, sweep } from "./jobs/sweep.ts";
import { heartbeat, join, listNodes, setDraining } from "./nodes.ts";
import {
  deleteSecret,
  getJobSecrets,
  getKeyring,
  getSecret,
  listSecrets,
  resealSecret,
  saveKeyring,
  saveSecret,
} from "./secrets.ts";

export const reads = {
  getJob,
  getBriefJob,
  getInput,
  listJobs,
  newestJobId,
  endedAmong,
  listAttempts,
  listLogs,
  countJobs,
  countLanes,
  keyHolder,
  rateUse,
  nextDueAt,
  stopRequests,
  hasExpired,
  getStep,
  getPluginState,
  latestDefinitions,
  definitionVersions,
  fileHistory,
  listCatalogue,
  listNodes,
  getKeyring,
  getSecret,
  listSecrets,
  getJobSecrets,
};

/** Run in the order of their calls, but for those that lock a queue, which come last. */
export const writes = {
  claim,
  redateGrants,
  finish,
  markRunning,
  saveProgress,
  addThrottled,
  appendLogs,
  cutLog,
  saveStep,
  setPluginState,
  promote,
  cancel,
  retry,
  remove,
  rescue,
  releaseUnheld,
  sweep,
  saveDefinition,
  recordText,
  publishPlugins,
  join,
  setDraining,
  saveKeyring,
  saveSecret,
  resealSecret,
  deleteSecret,
};

/** Each has a transaction of its own, so that it waits for no other write's locks. */
export const urgentWrites = { heartbeat };

/** Take all the calls of one commit at once, and answer each. */
export const mergedWrites = { enqueue };

export type Reads = typeof reads;
export type Writes = typeof writes & typeof urgentWrites;
export type MergedWrites = typeof mergedWrites;
