import { and, eq, isNotNull, lte, type SQL, sql } from "drizzle-orm";
import type { Session } from "../../store/database.ts";
import { cancel } from "../../store/jobs/cancel.ts";
import type { Watcher } from "../../store/jobs/watch.ts";
import type { NodeState, Stage } from "../../store/records.ts";
import { jobs, nodes } from "../../store/schema.ts";
import type { Write } from "../../store/write.ts";
import { type Seat, type Switch, seats, switches } from "./schema.ts";

export interface CycleJob {
  stage: Stage;
  error: string | null;
  runAt: number;
  endedAt: number | null;
  progress?: string | null;
}

export interface SeatRecord {
  seat: Seat;
  job: CycleJob | null;
  /** Of the node whose seat it is, while that is listed. */
  node: { state: NodeState; draining: number } | null;
}

export interface ServiceRecords {
  seats: SeatRecord[];
  switches: Switch[];
}

export const announce = (write: Write): void => write.notify({ type: "changed", what: "services" });

export const isSeat = ({ sid, place }: Pick<Seat, "sid" | "place">): SQL | undefined =>
  and(eq(seats.sid, sid), eq(seats.place, place));

/** The seats are read first. A switch raises their versions, so whoever acts on an old switch changes nothing. */
export async function readServices({ db }: Session): Promise<ServiceRecords> {
  const { stage, error, runAt, endedAt, progress } = jobs;
  const found = await db
    .select({
      seat: seats,
      job: { stage, error, runAt, endedAt, progress },
      node: { state: nodes.state, draining: nodes.draining },
    })
    .from(seats)
    .leftJoin(jobs, eq(jobs.id, seats.jobId))
    .leftJoin(nodes, eq(nodes.name, seats.place))
    .orderBy(seats.sid, seats.place);
  return { seats: found, switches: await db.select().from(switches) };
}

export async function switchService(
  write: Write,
  sid: string,
  to: { stopped?: boolean; disabled?: boolean },
): Promise<void> {
  const { db, now } = write;
  const mine = eq(switches.sid, sid);
  await db.run(sql`insert into service_switches (sid, disabled) values (${sid}, 0) on conflict do nothing`);
  if (to.stopped !== undefined)
    await db
      .update(switches)
      .set({ stoppedAt: to.stopped ? sql`coalesce(stopped_at, ${now})` : null })
      .where(mine);
  if (to.disabled !== undefined)
    await db
      .update(switches)
      .set({ disabled: Number(to.disabled) })
      .where(mine);
  await db.update(seats).set({ version: sql`version + 1` });
  announce(write);
}

/** With `unlessRunning`, a cycle that is under way will do. */
export async function forceCycle(write: Write, sid: string, unlessRunning: boolean): Promise<void> {
  await write.db
    .update(seats)
    .set({ forced: 1, dueAt: write.now, version: sql`version + 1` })
    .where(
      and(
        eq(seats.sid, sid),
        unlessRunning ? sql`(job_id is null or state in ('waiting-to-stop', 'not-responding'))` : undefined,
      ),
    );
  announce(write);
}

export type Report = Pick<Seat, "sid" | "place" | "pid" | "thread" | "said" | "trouble" | "killAt"> & { jobId: number };

/** What a node has seen of the cycles that it runs. */
export async function reportCycles(write: Write, reports: Report[]): Promise<void> {
  for (const { sid, place, jobId, ...seen } of reports)
    await write.db
      .update(seats)
      .set(seen)
      .where(and(isSeat({ sid, place }), eq(seats.jobId, jobId)));
  announce(write);
}

const doomable = (now: number): SQL | undefined =>
  and(eq(seats.state, "not-responding"), isNotNull(seats.trouble), lte(seats.killAt, now), eq(seats.doomed, 0));

export async function hasCyclesToKill({ db, now }: Session): Promise<boolean> {
  return (await db.select({ sid: seats.sid }).from(seats).where(doomable(now)).limit(1)).length > 0;
}

/** Tells their nodes to end the cycles whose time is up. */
export function doomCycles(write: Write): Promise<Pick<Seat, "sid" | "node" | "trouble">[]> {
  announce(write);
  return write.db
    .update(seats)
    .set({ doomed: 1, version: sql`version + 1` })
    .where(doomable(write.now))
    .returning({ sid: seats.sid, node: seats.node, trouble: seats.trouble });
}

/** A cycle that was retried by hand would run beside the service's next. */
export const watchCycles: Watcher = async (write, changes) => {
  const ids = changes.filter(({ event }) => event === "reopened").map(({ id }) => id);
  if (ids.length > 0) await cancel(write, { ids });
};
