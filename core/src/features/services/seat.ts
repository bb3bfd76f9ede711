/** What becomes of a seat, as pure functions of what is known and of the time. */
import type { JobError, ServiceState } from "@millrace/sdk/api";
import { textOfProgress } from "../../kernel/cycles/cycle.ts";
import { milliseconds } from "../../kernel/duration.ts";
import type { CycleJob } from "./queries.ts";
import type { Seat } from "./schema.ts";
import { settledState, type Wish } from "./state.ts";
import type { Service } from "./tree.ts";

const BACK_OFF = { first: 500, longest: 300_000 };
/** Before a continuous service that has ended without an error is started again. */
const BREATH = 1000;
/** A continuous service that has lasted this long has got over its failures. */
const STEADY_AFTER = 60_000;
/** A cycle that no node has started this long after its time is `not-running`. */
export const LATE_AFTER = 5000;

type Timing = Pick<Service, "spec" | "revision" | "window">;

export const WAITING: ServiceState[] = ["waiting-to-run", "not-running"];

const NO_CYCLE = { jobId: null, pid: null, thread: null, trouble: null, killAt: null, doomed: 0 } as const;

export function newSeat({ sid, system }: Service, place: string, now: number): Seat {
  const never = { lastRunAt: null, lastSuccessAt: null, lastError: null, lastErrorAt: null, node: null, said: null };
  const timing = { since: now, restedAt: now, dueAt: system ? null : now, forced: 0, failures: 0 };
  return { sid, place, version: 0, state: "waiting-to-run", revision: null, ...timing, ...never, ...NO_CYCLE };
}

/** The pause before the next cycle. Back-off doubles up to five minutes, or up to a longer interval. */
export function pauseOf(every: string | undefined, failures: number): number {
  const usual = every === undefined ? BREATH : milliseconds(every);
  return failures === 0 ? usual : Math.min(BACK_OFF.first * 2 ** (failures - 1), Math.max(BACK_OFF.longest, usual));
}

/** Whatever its window. An edit may have mended what failed, so it ends the back-off. */
export function dueAt(seat: Seat, { spec, revision }: Timing): number {
  if (seat.dueAt !== null) return seat.dueAt;
  return seat.restedAt + (seat.failures > 0 && seat.revision !== revision ? 0 : pauseOf(spec.every, seat.failures));
}

/** The instant of its next cycle, which is `now` for one that is due. */
export function nextRunAt(seat: Seat, service: Timing, now: number, wokenAt = Infinity): number {
  if (seat.forced || seat.jobId !== null) return now;
  const from = Math.max(now, Math.min(dueAt(seat, service), seat.failures > 0 ? Infinity : wokenAt));
  return service.window?.opensAt(from) ?? from;
}

function isOverdue(seat: Seat, service: Timing, now: number): boolean {
  if (now - Math.max(seat.since, dueAt(seat, service)) < LATE_AFTER) return false;
  const { window } = service;
  return seat.forced === 1 || !window || (window.isOpen(now) && window.isOpen(now - LATE_AFTER));
}

function inState(seat: Seat, wish: Wish, overdue: boolean, now: number): Seat {
  // It counts as running once it has a process, unless there is something to stop before that.
  const starting = seat.pid === null && wish === "run" && WAITING.includes(seat.state);
  const cycle = seat.jobId === null || starting ? "none" : seat.trouble ? "unresponsive" : "answering";
  const state = settledState(seat.state, { wish, cycle, overdue });
  return state === seat.state ? seat : { ...seat, state, since: now };
}

/** `jobId` is the store's to fill in. */
export function begun(seat: Seat, { revision }: Timing, node: string, now: number): Seat {
  const failures = seat.revision === revision ? seat.failures : 0;
  const cycle = { jobId: 0, revision, node, said: null, lastRunAt: now };
  return { ...seat, ...NO_CYCLE, ...cycle, failures, forced: 0, dueAt: null };
}

/** A job that is missing was removed, and one that is ready again was interrupted: its work is still to be done. */
export function ended(seat: Seat, job: CycleJob | null, wish: Wish, now: number): Seat {
  const at = job?.endedAt ?? now;
  const ran = inState({ ...seat, pid: seat.pid ?? 0, trouble: null }, wish, false, now);
  const rested: Seat = { ...ran, ...NO_CYCLE, restedAt: at };
  // A short cycle ends before its node has reported on it.
  if (job?.progress) rested.said = JSON.stringify(textOfProgress(job.progress));
  if (job?.stage === "succeeded") Object.assign(rested, { failures: 0, lastSuccessAt: at });
  else if (job?.stage === "scheduled") rested.dueAt ??= job.runAt;
  else if (job?.stage === "ready") rested.dueAt ??= now;
  else if (job?.stage === "broken") {
    const { message } = JSON.parse(job.error as string) as JobError;
    Object.assign(rested, { failures: seat.failures + 1, lastError: JSON.stringify(message), lastErrorAt: at });
  }
  return inState(rested, wish, false, now);
}

/** The seat as it should be now; the same object if nothing has changed. A service that is gone has no timing. */
export function advanced(
  stored: Seat,
  job: CycleJob | null,
  service: Timing | undefined,
  wish: Wish,
  now: number,
): Seat {
  let seat = stored.jobId !== null && job?.stage !== "claimed" ? ended(stored, job, wish, now) : stored;
  const resting = seat.jobId === null;
  const steady = !resting && !seat.trouble && service?.spec.every === undefined;
  if (seat.failures > 0 && steady && now - (seat.lastRunAt ?? now) >= STEADY_AFTER) seat = { ...seat, failures: 0 };
  // Once it is resumed it starts afresh.
  if (seat.failures > 0 && resting && wish !== "run") seat = { ...seat, failures: 0, dueAt: now };
  if (seat.forced && wish !== "run") seat = { ...seat, forced: 0 };
  const waited = resting && seat.state === "waiting-to-run" && service !== undefined;
  return inState(seat, wish, waited && isOverdue(seat, service, now), now);
}
