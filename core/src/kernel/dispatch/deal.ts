import type { ActivityManifest } from "../../runner/messages.ts";
import { type HeldJob, SUSPICION } from "../runners/held-job.ts";
import type { Pool } from "../runners/pool.ts";
import type { Assignment, Thread } from "../runners/thread.ts";
import type { Backlog } from "./backlog.ts";
import type { Backlogs } from "./backlogs.ts";
import { QUICK_WITHIN } from "./batch-size.ts";
import { fairest, isStarved, owedTo, type Share, wantedBy } from "./fair-share.ts";

const MOST_QUEUES_AHEAD = 8;

export interface Table {
  now: number;
  pool: Pool;
  backlogs: Backlogs;
  activities: ReadonlyMap<string, ActivityManifest>;
  maxThreads: number;
}

/** What to ask the store for. With `whileAmong`, only to fill threads that these activities share. */
export interface Order {
  backlog: Backlog;
  limit: number;
  whileAmong?: string[];
}

export interface Dealt {
  /** Whether any thread got a new batch. */
  served: boolean;
  orders: Order[];
  /** Threads that the waiting jobs could use besides, and those of them that are owed within the node's limit. */
  wanted: number;
  owed: number;
}

interface Hand extends Share {
  backlog: Backlog;
  /** Threads that are kept for it until its claim is answered. */
  kept: number;
  /** Room on the threads that its jobs share, by activity. */
  room: Map<string, number>;
}

/** Gives the jobs in hand to the free threads, fairly between queues, and works out what to claim next. */
export function deal(table: Table): Dealt {
  const { now, pool, maxThreads } = table;
  const working = pool.threads().filter(({ jobs }) => jobs.size > 0);
  const hands = new Map<string, Hand>();
  for (const backlog of table.backlogs) {
    if (backlog.inHand.length + backlog.claimable(now) > 0) hands.set(backlog.queue, handOf(backlog, working, table));
  }
  const all = [...hands.values()];

  // The most recently used first, so that threads which are not needed stay idle and can go.
  const free = pool
    .threads("shared")
    .filter((thread) => thread.free)
    .sort((a, b) => b.since - a.since);
  // A job in a solo runner takes the place of one in the shared runner.
  let slots = free.length - pool.threads("solo").filter(({ jobs }) => jobs.size > 0).length;
  let busy = working.length;
  let served = false;
  /** Batches that are worth claiming now, for threads that will be free in a moment. */
  let ahead = 0;
  for (; slots > 0; slots--, busy++) {
    const hand = fairest(all, busy >= maxThreads);
    if (!hand) break;
    const thread = hand.backlog.inHand.length > 0 ? serve(hand.backlog, free, slots, table) : undefined;
    if (thread) working.push(thread);
    else {
      ahead += 1 - nextShare(hand, now);
      hand.kept++;
    }
    served ||= thread !== undefined;
    hand.threads++;
    hand.needs = needsOf(hand, now);
  }
  const waitingForStore = all.some((hand) => hand.kept > 0 && isShort(hand));
  const wanted = all.reduce((sum, hand) => sum + (waitingForStore && isShort(hand) ? 0 : wantedBy(hand)), 0);
  const owedInAll = all.reduce((sum, hand) => sum + owedTo(hand), 0);
  const owed = Math.max(all.filter(isStarved).length, Math.min(owedInAll, maxThreads - busy));

  // Threads that will be free in a moment are dealt too, so that their next batches are claimed while they work.
  let soonFree = 0;
  for (const { assignment, since, state } of working) {
    if (!assignment || assignment.sharing || state !== "serving" || now - since > QUICK_WITHIN) continue;
    if (!table.backlogs.of(assignment.queue)?.tempo.quick) continue;
    const hand = hands.get(assignment.queue);
    if (hand) hand.threads--;
    soonFree++;
  }
  for (ahead += soonFree; ahead > 0; ) {
    const hand = fairest(all, busy - Math.ceil(ahead) >= maxThreads);
    if (!hand) break;
    ahead -= nextShare(hand, now);
    hand.kept++;
    hand.threads++;
    hand.needs = needsOf(hand, now);
  }

  return { served, wanted, owed, orders: all.flatMap((hand) => orderOf(hand, now)) };
}

/** Jobs this short take the store longer than a thread, so while a thread waits for them, another would only wait too. */
const isShort = ({ backlog }: Hand): boolean => backlog.jobsPerThread === 1 && backlog.batchSize >= 400;

/**
 * How much of a batch its next jobs make up. Several queues with a few short jobs each are claimed in one commit: their
 * rows lie on the same pages, which are then written once.
 */
function nextShare(hand: Hand, now: number): number {
  const { backlog, kept } = hand;
  const batches = (backlog.inHand.length + backlog.claimable(now)) / backlog.batchSize - kept;
  return isShort(hand) && backlog.tempo.quick ? Math.min(1, Math.max(1 / MOST_QUEUES_AHEAD, batches)) : 1;
}

/** Sizes up a queue, after filling the threads that its jobs share. */
function handOf(backlog: Backlog, working: Thread[], { now, maxThreads }: Table): Hand {
  const { threads, concurrency = Infinity, rate } = backlog.spec;
  const own = working.filter(({ assignment }) => assignment?.queue === backlog.queue);
  const max = Math.min(threads.max ?? maxThreads, concurrency, rate?.limit ?? Infinity);
  const room = new Map<string, number>();
  // Threads past a maximum that has been lowered get no more, and so run dry.
  for (const thread of own.slice(0, max)) {
    const { assignment, jobs, state } = thread;
    if (!assignment?.sharing || state !== "serving") continue;
    const { activity } = assignment.sharing;
    const joining = backlog.take(
      now,
      assignment.sharing.room - jobs.size,
      (job) => job.activity === activity && !job.suspicion,
    );
    if (joining.length > 0) thread.run(joining, { ...assignment, ...assignmentOf(backlog) });
    if (jobs.size < assignment.sharing.room)
      room.set(activity, (room.get(activity) ?? 0) + assignment.sharing.room - jobs.size);
  }
  if (backlog.nextNeedsThread || backlog.inHand.length > 0) room.clear();
  const hand = {
    backlog,
    threads: own.length,
    needs: 0,
    min: threads.min,
    max,
    servedAt: backlog.servedAt,
    kept: 0,
    room,
  };
  hand.needs = needsOf(hand, now);
  return hand;
}

const assignmentOf = ({ queue, spec: { extensions, throttle } }: Backlog): Assignment => ({
  queue,
  extensions,
  throttle,
});

const total = (room: Hand["room"]): number => [...room.values()].reduce((sum, each) => sum + each, 0);

function needsOf({ backlog, kept, room }: Hand, now: number): number {
  const unplaced = backlog.inHand.length + backlog.claimable(now) - kept * backlog.batchSize - total(room);
  return Math.max(0, Math.ceil(unplaced / backlog.jobsPerThread));
}

/** Gives the next jobs of a backlog to a thread, which is taken out of `free` unless it is a solo one. */
function serve(backlog: Backlog, free: Thread[], slots: number, { now, pool, activities }: Table): Thread | undefined {
  const manifestOf = (job: HeldJob): ActivityManifest => activities.get(job.activity) as ActivityManifest;
  const needsSolo = (job: HeldJob): boolean => job.suspicion > SUSPICION.none || manifestOf(job).ownRunner;
  const first = backlog.inHand[0] as HeldJob;
  const assignment = assignmentOf(backlog);

  if (needsSolo(first)) {
    const thread = pool.soloThread(first.suspicion === SUSPICION.newRunner);
    thread?.run(backlog.take(now, 1, needsSolo), assignment);
    return thread;
  }
  const thread = free.shift() as Thread;
  const room = manifestOf(first).jobsPerThread;
  backlog.jobsPerThread = room;
  if (room > 1) {
    const jobs = backlog.take(now, room, (job) => job.activity === first.activity && !job.suspicion);
    thread.run(jobs, { ...assignment, sharing: { activity: first.activity, room } });
  } else {
    // When nothing more is coming, the last jobs are spread over the free threads.
    const size =
      backlog.claimable(now) > 0
        ? backlog.batchSize
        : Math.min(backlog.batchSize, Math.ceil(backlog.inHand.length / slots));
    thread.run(
      backlog.take(now, size, (job) => !needsSolo(job) && manifestOf(job).jobsPerThread === 1),
      assignment,
    );
  }
  return thread;
}

function orderOf({ backlog, kept, room }: Hand, now: number): Order[] {
  if (backlog.claiming || backlog.claimable(now) === 0) return [];
  const limit = kept * backlog.batchSize - backlog.inHand.length;
  if (limit > 0) return [{ backlog, limit }];
  return room.size > 0 ? [{ backlog, limit: total(room), whileAmong: [...room.keys()] }] : [];
}
