import type { Events } from "./events.ts";
import type { Parts } from "./parts.ts";

export type DiskState = Events["disk"]["state"];

/** A disk at its edge can change its state with every commit. */
const SAY_AGAIN_AFTER = 60_000;
const MEND = "Free space, or remove jobs that have ended.";
const SAYINGS = {
  ok: ["info", "the database's disk has room again"],
  low: ["warn", `the database's disk is nearly full, so new jobs are refused. ${MEND}`],
  full: ["error", `the database's disk is full, so new jobs are refused and no more are started. ${MEND}`],
} as const;

/** Tells the log how the database's disk stands, and answers with a function that does so too. */
export function watchDisk({ events, log }: Parts): () => DiskState {
  const saidAt = new Map<DiskState, number>();
  let state: DiskState = "ok";
  let said: DiskState = "ok";

  function say(): void {
    if (state === said || performance.now() - (saidAt.get(state) ?? -Infinity) < SAY_AGAIN_AFTER) return;
    said = state;
    saidAt.set(state, performance.now());
    const [level, message] = SAYINGS[state];
    log[level](message);
  }
  events.on("disk", (notice) => {
    state = notice.state;
    say();
  });
  events.on("poll", say);
  return () => state;
}
