/** The values that cross the store's contract. */
import type { JobState } from "@millrace/sdk/api";

/**
 * Where a job stands. `blocked` waits for its lock key, `ready` can be claimed, and `claimed` is held by a node;
 * users see all three as `queued`, until a claimed job is marked as running. One that is `waiting` has done its own
 * part and holds no thread; users see it as `running` until a feature ends it.
 */
export type Stage = (typeof STAGES)[number];
export const UNFINISHED = ["scheduled", "blocked", "ready", "claimed", "waiting"] as const;
export const STAGES = [...UNFINISHED, "succeeded", "broken", "cancelled"] as const;
export type AttemptEnd = "failed" | "snoozed" | "interrupted" | "cancelled";
export type LogLevel = "debug" | "info" | "warn" | "error";
export type DefinitionSource = "built-in" | "file" | "api";
export type NodeState = "up" | "stopping" | "stopped" | "dead";

/** A node whose heartbeat is this old is dead to the others. */
export const DEAD_AFTER = 12_000;

export const SYSTEM_CONTEXT = "system";

export const ENDED: readonly Stage[] = ["succeeded", "broken", "cancelled"];

/** How ciphertext starts. */
export const SEALED = "sealed:";

export function stateOf({ stage, running }: { stage: Stage; running: number }): JobState {
  if (stage === "waiting" || (stage === "claimed" && running)) return "running";
  return stage === "claimed" || stage === "ready" || stage === "blocked" ? "queued" : stage;
}

/** When a new job is due, and its first stage. */
export function startOf(
  { runAt: at, delay = 0, lockKey }: { runAt?: number; delay?: number; lockKey?: string },
  now: number,
): { runAt: number; stage: Stage } {
  const runAt = Math.max(now, at ?? now + delay);
  return { runAt, stage: runAt > now ? "scheduled" : lockKey === undefined ? "ready" : "blocked" };
}

/** What the jobs of a lane have in common, besides their stage. */
export interface Kind {
  queue: string;
  activity: string;
  context: string;
  priority: number;
  place: string;
}

/** The place of a job that runs wherever its queue's `nodeType` says. */
export const ANY_PLACE = "";

/** One unbroken range of the jobs index. Claims, lists and counts all work lane by lane. */
export interface Lane extends Kind {
  stage: Stage;
}

export const jobsIn = (lanes: { jobs: number }[]): number => lanes.reduce((sum, lane) => sum + lane.jobs, 0);

/** Names one claim of one job. */
export interface Fenced {
  id: number;
  fence: number;
}

/** What a commit changed. Notices wake and inform; whoever misses one finds out at the next poll. */
export type Notice =
  | {
      type: "jobs";
      queue: string;
      activity: string;
      context: string;
      place: string;
      stage: Stage | "running" | "removed";
      count: number;
      /** Of ready jobs: the least id, and how many the same commit has claimed. */
      oldest?: number;
      taken?: number;
      ids: number[];
    }
  | { type: "due"; at: number }
  | { type: "stop-requested" }
  | { type: "definition"; kind: string; name: string }
  | { type: "catalogue" }
  /** It has been given a value. */
  | { type: "secret"; name: string }
  | { type: "nodes" }
  /** For whoever keeps a copy of `what`. */
  | { type: "changed"; what: string }
  | { type: "drain"; node: string }
  /** For this node alone. On a `low` disk new jobs are refused, and on a `full` one none is started either. */
  | { type: "disk"; state: "ok" | "low" | "full" }
  /** Not from a commit: the database has gone away, or is back and notices may have been missed. */
  | { type: "connection"; up: boolean };

/** The database cannot be reached just now. A write that fails this way may or may not have been committed. */
export class StoreUnavailable extends Error {}

/** The database's disk has no room for a write, which was not committed. */
export class StoreFull extends StoreUnavailable {}
