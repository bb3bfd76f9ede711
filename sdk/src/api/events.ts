import type { JobState } from "./jobs.ts";

/** Jobs that reached one state since the last event. `ids` lists up to 100 of them. */
export interface JobChange {
  queue: string;
  activity: string;
  state: JobState | "removed";
  count: number;
  ids: string[];
}

/** The server-sent events of `GET /api/v1/events`, by name. */
export interface ServerEvents {
  /** Sent first, and again after the node has lost its database for a while: from here on, no change is missed. */
  ready: { node: string };
  jobs: { changes: JobChange[] };
  definition: { kind: string; name: string };
  /** A node joined or left, or its state or its threads changed. */
  nodes: Record<string, never>;
  /** A feature's records have changed, such as `alerts`. Read them again. */
  changed: { what: string };
}
