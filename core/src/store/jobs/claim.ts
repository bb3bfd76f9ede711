import { sql } from "drizzle-orm";
import { groupBy } from "../group-by.ts";
import { byKind, laneKey } from "../lanes.ts";
import { ANY_PLACE, type Fenced, jobsIn, type Kind, type Lane } from "../records.ts";
import { jobs } from "../schema.ts";
import type { Write } from "../write.ts";
import { countLanes } from "./counts.ts";
import { type Rate, rateUse, recordGrant } from "./rate.ts";

/** A larger input stays out of claims and lists, so that a thousand jobs never weigh more than 32 MB. */
export const INLINE_BYTES = 32 * 1024;
/** All of a claim's inputs come as one text, and a string has at most 512 MB. */
const LARGEST_CLAIM = 4000;

export interface ClaimRequest {
  queue: string;
  node: string;
  lease: number;
  limit: number;
  /** The jobs may make room, so they are claimed on a full disk too. */
  upkeep?: boolean;
  /** Those that the node can run. */
  activities: string[];
  /** By context, the activities among those that may run in it. A context that is left out has none. */
  contexts?: Record<string, string[]>;
  /** Those whose jobs the node may run. The default is the jobs that have no place of their own. */
  places?: string[];
  /** Stop at the first job whose activity is not among these. */
  whileAmong?: string[];
  concurrency?: number;
  rate?: Rate;
}

export interface ClaimedJob extends Fenced, Kind {
  attempts: number;
  failures: number;
  suspicion: number;
  trusted: number;
  /** As stored; it only goes back to `finish`. */
  lockKey: string | null;
  /** JSON, or null if it must be fetched by `getInput`. */
  input: string | null;
  /** JSON. */
  terms: string | null;
  /** From a feature's `Loader`. */
  cargo?: string;
  /** In a queue with a rate; for `redateGrants`. */
  grantedAt?: number;
}

export interface Claim {
  /** In the order in which they should run. */
  jobs: ClaimedJob[];
  /** Ready jobs that the node could run and did not get. */
  left: number;
  /** The limit that has no room for more. */
  heldBy?: { limit: "concurrency" } | { limit: "rate"; freesIn: number };
}

type Counted = Lane & { jobs: number };

/** Takes a queue's ready jobs for a node: higher priority first, then oldest first, within the queue's limits. */
export async function claim(write: Write, request: ClaimRequest): Promise<Claim> {
  const { queue, concurrency, rate } = request;
  if (concurrency !== undefined || rate) await write.dialect.exclude(write.db, "queue", [queue]);

  const lanes = await liveLanes(write, queue);
  const ready = lanes.filter((lane) => lane.stage === "ready" && mayTake(request, lane));
  const concurrencyRoom = (concurrency ?? Infinity) - jobsIn(lanes.filter(({ stage }) => stage === "claimed"));
  const use = rate && (await rateUse(write, queue, rate));
  const limit = Math.min(request.limit, LARGEST_CLAIM, concurrencyRoom, use?.left ?? Infinity);

  let claimed: ClaimedJob[] = [];
  ready.sort((a, b) => b.priority - a.priority);
  for (const level of groupBy(ready, ({ priority }) => String(priority))) {
    const room = limit - claimed.length;
    if (room <= 0) break;
    const beforeOther = await countLeading(write, level, room, request.whileAmong);
    if (beforeOther !== 0) claimed = claimed.concat(await take(write, request, level, beforeOther ?? room));
    if (beforeOther !== undefined) break;
  }
  if (rate && claimed.length > 0) {
    const grantedAt = await recordGrant(write, queue, rate, claimed.length);
    for (const job of claimed) job.grantedAt = grantedAt;
  }

  const result: Claim = { jobs: claimed, left: Math.max(0, jobsIn(ready) - claimed.length) };
  if (use && claimed.length >= use.left) result.heldBy = { limit: "rate", freesIn: use.freesIn };
  else if (claimed.length >= concurrencyRoom) result.heldBy = { limit: "concurrency" };
  return result;
}

function mayTake(
  { activities, contexts, places = [ANY_PLACE] }: ClaimRequest,
  { activity, context, place }: Lane,
): boolean {
  if (!activities.includes(activity) || !places.includes(place)) return false;
  return !contexts || (Object.hasOwn(contexts, context) && (contexts[context] as string[]).includes(activity));
}

/** The queue's ready and claimed lanes, with what this transaction has done to them so far. */
async function liveLanes(write: Write, queue: string): Promise<Counted[]> {
  const written = await countLanes(write, { queue, stages: ["ready", "claimed"] });
  const unwritten = write.unwrittenCounts.filter((lane) => lane.queue === queue);
  return groupBy([...written, ...unwritten], laneKey)
    .map((parts) => ({ ...parts[0], jobs: jobsIn(parts) }))
    .filter(({ jobs }) => jobs > 0);
}

/** How many jobs come before the first of an activity that is not wanted, if there is one within `limit`. */
async function countLeading(
  write: Write,
  lanes: Lane[],
  limit: number,
  wanted?: string[],
): Promise<number | undefined> {
  if (!wanted || lanes.every(({ activity }) => wanted.includes(activity))) return undefined;
  const next = await write.db
    .select({ activity: jobs.activity })
    .from(jobs)
    .where(write.dialect.among(jobs.id, write.dialect.scan({ lanes, order: "asc", limit })))
    .orderBy(jobs.id);
  const index = next.findIndex(({ activity }) => !wanted.includes(activity));
  return index < 0 ? undefined : index;
}

/** What a job may have of its own, in the order in which `take` reads it. */
const OWN = [
  "attempts",
  "failures",
  "suspicion",
  "trusted",
  "lock_key",
  "terms",
  `case when octet_length(input) <= ${INLINE_BYTES} then input end`,
];
const OF_ITS_LANE = ["activity", "context", "place"];

async function take(
  write: Write,
  request: ClaimRequest,
  lanes: [Counted, ...Counted[]],
  limit: number,
): Promise<ClaimedJob[]> {
  const { db, dialect } = write;
  const [lane] = lanes;
  // One at a time, jobs run strictly in order, and another node's notice of an older one may still be on its way.
  const head = request.concurrency === 1 ? undefined : dialect.heads?.begin(lanes);
  const [ids = [], fences, attempts, failures, suspicions, trusted, lockKeys, terms, inputs, ...kinds] =
    await dialect.claimRows(
      db,
      dialect.scan({ lanes, order: "asc", limit, past: head?.past, skipLocked: true }),
      sql`stage = 'claimed', lease = ${request.lease}, node = ${request.node}`,
      lanes.length === 1 ? OWN : [...OWN, ...OF_ITS_LANE],
    );
  const [activities, contexts, places] = kinds;
  const taken = ids.map((id, at) => ({
    id,
    fence: fences?.[at],
    queue: lane.queue,
    priority: lane.priority,
    activity: activities?.[at] ?? lane.activity,
    context: contexts?.[at] ?? lane.context,
    place: places?.[at] ?? lane.place,
    attempts: attempts?.[at],
    failures: failures?.[at],
    suspicion: suspicions?.[at],
    trusted: trusted?.[at],
    lockKey: lockKeys?.[at],
    input: inputs?.[at],
    terms: terms?.[at],
  })) as ClaimedJob[];
  for (const same of byKind(taken)) write.claimed(same[0], same.length);
  taken.sort((a, b) => a.id - b.id);
  head?.end(taken.length < Math.min(limit, jobsIn(lanes)) ? 0 : (taken.at(-1)?.id ?? 0));
  return taken;
}
