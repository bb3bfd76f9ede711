/** The watcher: it carries what becomes of jobs into their runs, and moves those on in the same transaction. */
import { eq, sql } from "drizzle-orm";
import { retry } from "../../../store/jobs/retry.ts";
import { endWaiting } from "../../../store/jobs/waiting.ts";
import type { Change, JobEvent } from "../../../store/jobs/watch.ts";
import { jobs } from "../../../store/schema.ts";
import type { Write } from "../../../store/write.ts";
import { readyAgain, stopParts } from "./cascade.ts";
import { launchReady, releaseSuccessors } from "./launch.ts";
import { lockRuns } from "./numbers.ts";
import { type PartState, parts, runs } from "./schema.ts";
import { settle } from "./settle.ts";
import {
  type Holder,
  holdersOfRuns,
  loadHolders,
  movePart,
  type Part,
  partsOfJobs,
  type Run,
  saveHolders,
  saveParts,
} from "./tree.ts";

const STATE_AFTER: Record<JobEvent, PartState | undefined> = {
  waiting: "active",
  reopened: "active",
  succeeded: "succeeded",
  broken: "broken",
  cancelled: "cancelled",
  removed: undefined,
};

/** What the changes call for, once they are all entered. */
class Consequences {
  readonly succeeded: Part[] = [];
  /** Holders whose unfinished parts are to be cancelled. */
  readonly stopped = new Set<Holder>();
  /** Holders whose broken and cancelled parts are to run again. */
  readonly resumed = new Set<Holder>();
  /** Jobs of holders that had ended, and have an active part again. */
  readonly woken = new Set<number>();
  readonly distrusted = new Set<Run>();

  /** The job of a holder has changed. */
  ofHolder(holder: Holder, event: JobEvent): void {
    if (event === "broken") holder.phase = "broken";
    else if (event === "reopened" || event === "waiting") {
      // A job that takes the place of a removed one waits without having been reopened.
      if (holder.phase !== "waking") this.resumed.add(holder);
      holder.phase = event === "waiting" ? "live" : "waking";
    } else {
      if (event === "removed") holder.jobId = null;
      if (event === "removed" && holder.phase !== "broken") return;
      holder.phase = event === "succeeded" ? "succeeded" : "cancelled";
      if (holder.succeeded < holder.total) this.stopped.add(holder);
    }
  }

  /** The job of one of a holder's parts has changed. */
  ofPart(part: Part, holder: Holder, event: JobEvent): void {
    if (event === "succeeded") {
      this.succeeded.push(part);
      if (holder.run.trusted && !part.trusted) {
        holder.run.trusted = 0;
        this.distrusted.add(holder.run);
      }
    }
    if (event !== "reopened" || holder.jobId === null) return;
    if (holder.phase === "broken" || holder.phase === "cancelled") this.woken.add(holder.jobId);
    // So that its other broken parts stay as they are. A cancelled one is resumed whole, or it could only break.
    if (holder.phase === "broken") holder.phase = "waking";
  }
}

export async function followJobs(write: Write, changes: Change[]): Promise<void> {
  await lockRuns(write);
  const byJob = await partsOfJobs(write, [...new Set(changes.map(({ id }) => id))]);
  const error = { message: "its run is no longer kept. Start the flow again." };
  await endWaiting(
    write,
    changes.flatMap(({ id, event }) => (event === "waiting" && !byJob.has(id) ? [{ id, error }] : [])),
  );
  if (byJob.size === 0) return;

  const changed = [...byJob.values()];
  const byId = await loadHolders(write, [...new Set(changed.flatMap(({ id, holderId }) => [id, holderId]))]);
  const then = new Consequences();
  for (const { id, event } of changes) {
    const part = byJob.get(id);
    if (!part) continue;
    const [own, above] = [byId.get(part.id), byId.get(part.holderId)];
    movePart(part, above, STATE_AFTER[event] ?? part.state);
    if (event === "removed") part.jobId = null;
    if (own) then.ofHolder(own, event);
    if (above) then.ofPart(part, above, event);
  }

  const touched = [...byId.values()];
  await saveParts(write, changed);
  await releaseSuccessors(write, then.succeeded, byId);
  for (const { id } of then.distrusted) await write.db.update(runs).set({ trusted: 0 }).where(eq(runs.id, id));
  await stopParts(write, [...then.stopped]);
  await readyAgain(write, [...then.resumed]);
  if (then.woken.size > 0) await retry(write, { ids: [...then.woken] });
  await advance(write, touched);
  for (const holder of touched) if (holder.id === holder.run.root) await recordState(write, holder);
}

/** Starts what the holders can start, ends those that have nothing left under way, and saves them. */
export async function advance(write: Write, touched: Holder[]): Promise<void> {
  const live = touched.filter(({ phase }) => phase === "live");
  await launchReady(write, live);
  await settle(
    write,
    live.filter(({ active }) => active === 0),
  );
  await saveHolders(write, touched);
  write.notify({ type: "changed", what: "runs" });
}

const isOver = (state: Run["state"]): boolean => state === "succeeded" || state === "cancelled";

async function recordState(write: Write, { run, phase }: Holder): Promise<void> {
  const { db, dialect, now } = write;
  const state = phase === "waking" || phase === "live" ? "running" : phase;
  if (state === run.state) return;
  await db
    .update(runs)
    .set({ state, endedAt: state === "running" ? null : now, expiresAt: isOver(state) ? now + run.keep : null })
    .where(eq(runs.id, run.id));
  if (isOver(state) === isOver(run.state)) return;
  const ofRun = sql`select job_id from run_parts where ${dialect.among(parts.holderId, holdersOfRuns(write, [run.id]))}`;
  await db
    .update(jobs)
    .set({ kept: isOver(state) ? 0 : 1 })
    .where(dialect.among(jobs.id, ofRun));
}
