import { and, eq, getTableColumns, sql } from "drizzle-orm";
import type { Session } from "../../store/database.ts";
import { listLogs } from "../../store/jobs/attempt-trail.ts";
import { cancel } from "../../store/jobs/cancel.ts";
import type { ClaimedJob } from "../../store/jobs/claim.ts";
import { type Enqueued, enqueue, type NewJob } from "../../store/jobs/enqueue.ts";
import type { KeyConflict } from "../../store/jobs/idempotency.ts";
import { hold, move } from "../../store/jobs/move.ts";
import { remove } from "../../store/jobs/remove.ts";
import { getStep, stillHeld } from "../../store/jobs/saved-values.ts";
import { noteEffects } from "../../store/jobs/watch.ts";
import type { Fenced } from "../../store/records.ts";
import { jobSteps, jobs } from "../../store/schema.ts";
import type { Write } from "../../store/write.ts";
import { raiseAlert, resolveAlert } from "../alerts/operations.ts";
import type { AlertChanges } from "./alerts.ts";
import { WATCHER } from "./names.ts";
import { announce, isSeat } from "./queries.ts";
import { type Seat, seats, switches } from "./schema.ts";

const CYCLES_KEPT = 20;

/** `after` has the version that was read, which is 0 for a new seat. */
export interface SeatChange {
  after: Seat;
  /** The job of the cycle that has ended with this change. */
  endedJob: number | null;
  alerts: AlertChanges;
}

/** Newest first. */
async function cyclesOf({ db }: Session, sid: string): Promise<number[]> {
  const rows = await db.values<[number]>(sql`
    select job_id from job_origins as own where kind = 'service' and name = ${sid}
      and (select watchers from jobs where id = own.job_id) = ${WATCHER} order by job_id desc`);
  return rows.flat();
}

/** False if the seat has changed since it was read. */
export async function saveSeat(write: Write, { after, endedJob, alerts }: SeatChange): Promise<boolean> {
  const { db } = write;
  const { version, pid, thread, said, trouble, killAt, ...decided } = after;
  // While a cycle goes on, these are its node's to write, and may be newer than what was read.
  const seen = after.jobId ? {} : { pid, thread, trouble, killAt, said };
  const { changed } = await (version === 0
    ? db
        .insert(seats)
        .values({ ...after, version: 1 })
        .onConflictDoNothing()
    : db
        .update(seats)
        .set({ ...decided, ...seen, version: version + 1 })
        .where(and(isSeat(after), eq(seats.version, version))));
  if (changed === 0) return false;

  if (endedJob !== null) {
    const [job] = await hold(write, eq(jobs.id, endedJob));
    if (job && job.stage !== "broken") await cancel(write, { id: endedJob });
    const old = (await cyclesOf(write, after.sid)).slice(CYCLES_KEPT);
    if (old.length > 0) await remove(write, { ids: old });
  }
  for (const alert of alerts.raise) await raiseAlert(write, alert);
  for (const alert of alerts.resolve) await resolveAlert(write, alert, { quietly: alerts.quietly });
  announce(write);
  return true;
}

/** Makes a cycle's job as the holder's claim, unless the seat has changed since it was read. */
export async function startCycle(
  write: Write,
  change: SeatChange,
  job: NewJob,
  holder: { node: string; lease: number },
): Promise<ClaimedJob | undefined> {
  if (!(await saveSeat(write, change))) return undefined;
  const [[{ id }]] = (await enqueue(write, [[job]])) as [[Enqueued]];
  await move(write, await hold(write, eq(jobs.id, id)), "claimed", { ...holder, fence: 1 });
  await write.db.update(seats).set({ jobId: id }).where(isSeat(change.after));
  // The node adds `startedAt` once the job has started, so the row's own null must not come along.
  const { startedAt: _startedAt, ...claimed } = getTableColumns(jobs);
  return (await write.db.select(claimed).from(jobs).where(eq(jobs.id, id)))[0];
}

/** The cycle's saved step that holds its latest turn. No activity can give a step this name. */
const TURN = "";

/** A turn that is sent again, because its answer was lost, adds nothing. */
export async function commitAdded(
  write: Write,
  children: NewJob[],
  effects: Record<string, unknown[]>,
  claim: Fenced,
  turn: number,
): Promise<"committed" | "lost" | KeyConflict> {
  if (!(await stillHeld(write, claim))) return "lost";
  const result = String(turn);
  if ((await getStep(write, claim.id, TURN)) === result) return "committed";
  const [answer] = await enqueue(write, [children]);
  if (!Array.isArray(answer)) return answer as KeyConflict;
  noteEffects(write, claim.id, effects);
  await write.db
    .insert(jobSteps)
    .values({ jobId: claim.id, name: JSON.stringify(TURN), result })
    .onConflictDoUpdate({ target: sql`job_id, name`, set: { result } });
  return "committed";
}

/** With `wholly`, the service is gone, and its switches and cycles go too. */
export async function dropSeat(write: Write, seat: Seat, wholly: boolean): Promise<void> {
  const { db } = write;
  const { changed } = await db.delete(seats).where(and(isSeat(seat), eq(seats.version, seat.version)));
  if (changed === 0 || !wholly) return;
  await db.delete(switches).where(eq(switches.sid, seat.sid));
  await remove(write, { ids: await cyclesOf(write, seat.sid) });
  announce(write);
}

/** The lines of all the cycles that are kept. */
export async function listServiceLogs(
  session: Session,
  sid: string,
  range: Parameters<typeof listLogs>[2],
): ReturnType<typeof listLogs> {
  const direction = range.order === "asc" ? 1 : -1;
  let lines: Awaited<ReturnType<typeof listLogs>> = [];
  for (const id of await cyclesOf(session, sid)) {
    const more = await listLogs(session, id, range);
    lines = [...lines, ...more].sort((a, b) => direction * (a.id - b.id)).slice(0, range.limit);
  }
  return lines;
}
