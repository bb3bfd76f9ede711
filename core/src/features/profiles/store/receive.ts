import { and, eq, sql } from "drizzle-orm";
import type { BlobContent } from "../../../blobs/shelf.ts";
import { keepBlobs } from "../../../store/blobs/queries.ts";
import type { Session } from "../../../store/database.ts";
import { insertion } from "../../../store/insertion.ts";
import { type Enqueued, enqueue, type NewJob } from "../../../store/jobs/enqueue.ts";
import type { KeyConflict } from "../../../store/jobs/idempotency.ts";
import { ENDED } from "../../../store/records.ts";
import type { Write } from "../../../store/write.ts";
import { askToIndex } from "../fulltext/work.ts";
import type { SavedBlob } from "../protocol.ts";
import { type ProfileJob, profileCursors, profileJobs } from "./schema.ts";

export interface Cursor {
  profile: string;
  channel: string;
  /** JSON. */
  value: string;
}

/** A job of a profile, with its input. */
export interface Arrival extends Pick<ProfileJob, "profile" | "days" | "encoding" | "warnAfter" | "starterId"> {
  job: NewJob;
  blob: BlobContent;
  indexed: boolean;
  failed?: boolean;
  awaited?: boolean;
  picks?: SavedBlob;
  cursor?: Cursor;
}

export type Received = Enqueued & { duplicate: boolean };

// biome-ignore format: a row below has them in this order
const COLUMNS = {
  job_id: "integer", profile: "text", created_at: "integer", size: "integer", encoding: "text", days: "integer",
  is_indexed: "integer", warn_after: "integer", starter_id: "integer", input_id: "integer", picks_id: "integer",
  failed: "integer", awaited: "integer",
} as const;

/** Adds the jobs with their backups. A job whose idempotency key is known is not added again. */
export async function receiveInputs(write: Write, arrivals: Arrival[]): Promise<(Received | KeyConflict)[]> {
  const { db, dialect, now } = write;
  const calls = arrivals.map(({ job }) => [job]);
  const answers = (await enqueue(write, calls)).map((each) => (Array.isArray(each) ? (each[0] as Enqueued) : each));
  const keyed = answers.flatMap((answer, at) => ("id" in answer && arrivals[at]?.job.idempotency ? [answer.id] : []));
  const known = new Set(keyed.length > 0 ? await knownAmong(write, keyed) : []);

  const added: (Arrival & { id: number })[] = [];
  const received = answers.map((answer, at) => {
    if (!("id" in answer)) return answer;
    // A key outlives its job, which has then ended.
    const duplicate = known.has(answer.id) || ENDED.includes(answer.stage);
    known.add(answer.id);
    if (!duplicate) added.push({ ...(arrivals[at] as Arrival), id: answer.id });
    return { ...answer, duplicate };
  });
  for (const [at, { cursor }] of arrivals.entries())
    if (cursor && "id" in (received[at] as object)) await saveCursor(write, cursor);
  if (added.length === 0) return received;

  const blobs = await keepBlobs(write, [
    ...added.map(({ blob }) => blob),
    ...added.flatMap(({ picks }) => picks ?? []),
  ]);
  // biome-ignore format: the columns above, in their order
  const rows = added.map(({ id, profile, blob, encoding, days, indexed, warnAfter, starterId, picks, failed, awaited }, at) => [
    id, profile, now, blob.size, encoding, days,
    Number(indexed), warnAfter, starterId, blobs[at] as number, picks?.id ?? null,
    Number(failed ?? false), Number(awaited ?? false),
  ]);
  await db.run(insertion(write, "profile_jobs", COLUMNS, rows));
  const indexed = added.flatMap(({ id, indexed }) => (indexed ? [id] : []));
  if (indexed.length > 0) await askToIndex(write, dialect.among(profileJobs.jobId, indexed));
  return received;
}

async function knownAmong({ db, dialect }: Session, ids: number[]): Promise<number[]> {
  const rows = await db
    .select({ id: profileJobs.jobId })
    .from(profileJobs)
    .where(dialect.among(profileJobs.jobId, ids));
  return rows.map(({ id }) => id);
}

export const weightOfArrival = ({ blob }: Arrival): number => 1000 + ("content" in blob ? blob.size : 0);

export async function saveCursor({ db }: Write, cursor: Cursor): Promise<void> {
  await db
    .insert(profileCursors)
    .values(cursor)
    .onConflictDoUpdate({ target: sql`profile, channel`, set: { value: cursor.value } });
}

export async function findCursor({ db }: Session, profile: string, channel: string): Promise<string | null> {
  const where = and(eq(profileCursors.profile, profile), eq(profileCursors.channel, channel));
  return (await db.select().from(profileCursors).where(where))[0]?.value ?? null;
}
