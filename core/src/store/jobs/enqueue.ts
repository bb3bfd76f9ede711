import type { Origin } from "@millrace/sdk/api";
import { stringifyJson } from "@millrace/sdk/json";
import type { Cell } from "../database.ts";
import { insertion } from "../insertion.ts";
import { byLane } from "../lanes.ts";
import { ANY_PLACE, type Lane, type Stage, SYSTEM_CONTEXT, startOf } from "../records.ts";
import { addJobSecrets } from "../secrets.ts";
import type { Write } from "../write.ts";
import { addDeadlines } from "./deadlines.ts";
import { type Idempotency, type KeyConflict, KeyRegister } from "./idempotency.ts";
import { noteQueues } from "./origin-queues.ts";
import { addOrigins } from "./origins.ts";
import { promoteAhead } from "./promote.ts";

export interface NewJob {
  activity: string;
  queue: string;
  /** The default is `system`. */
  context?: string;
  priority: number;
  /** JSON. */
  input: string;
  /** Encrypted: the values that the input has placeholders for. */
  secrets?: string;
  /** Milliseconds from the commit. */
  delay?: number;
  runAt?: number;
  lockKey?: string;
  idempotency?: Idempotency;
  parentId?: number;
  /** It is the node's own, and may make room, so it is taken on a full disk too. */
  upkeep?: boolean;
  /** It also has idempotency keys of its own. */
  owner?: string;
  trusted?: boolean;
  /** From `onNode` or `onNodeType`. The default is wherever its queue runs. */
  place?: string;
  /** Features that are told what becomes of it, each in the same transaction. */
  watchers?: string[];
  /** It outlives its queue's `keep` until `letGo`. */
  kept?: boolean;
  /** The store reads only the origin and the deadline, and hands all back with each claim. */
  terms?: { origin?: Origin; deadline?: number };
}

export interface Enqueued {
  id: number;
  stage: Stage;
  running: number;
}

/** Inserts the jobs of many calls with one statement. Each call's jobs are taken all or none. */
export async function enqueue(write: Write, calls: NewJob[][]): Promise<(Enqueued[] | KeyConflict)[]> {
  await noteQueues(write, calls);
  return enqueueBut(write, calls, []);
}

/** A job as it is about to be stored. */
interface Added extends Lane {
  job: NewJob;
  row: Enqueued;
  runAt: number;
}

/** `busy` are the idempotency keys that open transactions were found to hold. */
async function enqueueBut(write: Write, calls: NewJob[][], busy: string[]): Promise<(Enqueued[] | KeyConflict)[]> {
  const keys = await KeyRegister.load(write, calls, busy);
  const added: Added[] = [];
  const lines: string[] = [];
  const answers = calls.map(
    (jobs, call) =>
      keys.conflictIn(jobs) ??
      jobs.map((job) => {
        const first = keys.firstJob(job);
        if (first) return first;
        const { runAt, stage } = startOf(job, write.now);
        const { queue, activity, context = SYSTEM_CONTEXT, priority, place = ANY_PLACE } = job;
        const row: Enqueued = { id: 0, stage, running: 0 };
        added.push({ job, row, runAt, stage, queue, activity, context, priority, place });
        if (stage === "blocked") lines.push(JSON.stringify(job.lockKey));
        keys.add(call, job, row);
        return row;
      }),
  );
  if (added.length === 0) return answers;

  if (lines.length > 0) await promoteAhead(write, lines);
  const ids = await write.dialect.reserveIds(write.db, added.length);
  const rows = added.map((each, index) => {
    each.row.id = ids[index] as number;
    return cellsOf(each, write);
  });
  const met = await keys.save();
  if (met) return enqueueBut(write, calls, [...busy, ...met]);
  await write.db.run(insertion(write, "jobs", COLUMNS, rows));
  await addParticulars(
    write,
    added.filter(({ job }) => job.secrets || job.terms),
  );
  for (const lane of byLane(added)) {
    write.moved(
      lane[0],
      null,
      lane[0].stage,
      lane.map(({ row }) => row.id),
    );
  }
  return answers;
}

function cellsOf(
  { job, row: { id }, runAt, stage, queue, activity, context, priority, place }: Added,
  write: Write,
): Cell[] {
  const lockKey = job.lockKey === undefined ? null : JSON.stringify(job.lockKey);
  const turn = stage === "blocked" ? id : null;
  if (lockKey && turn) write.touchedKeys.add(lockKey);
  if (stage === "scheduled") write.dueAt(runAt);
  const terms = job.terms || job.watchers ? stringifyJson(job.terms ?? {}) : null;
  // biome-ignore format: the columns below, in their order
  return [
    id, stage, queue, activity, context, priority, job.trusted ? 1 : 0, lockKey, turn, job.parentId ?? null,
    job.owner ?? null, write.now, runAt, job.input, place, job.kept ? 1 : 0, job.watchers?.join() || null, terms,
  ];
}

/** What is kept of jobs in other tables. */
async function addParticulars(write: Write, added: Added[]): Promise<void> {
  if (added.length === 0) return;
  const sealed = added.filter(({ job }) => job.secrets);
  if (sealed.length > 0)
    await addJobSecrets(
      write,
      sealed.map(({ job, row }) => [row.id, job.secrets as string]),
    );
  await addOrigins(
    write,
    added.flatMap(({ job: { terms }, row: { id } }) => (terms?.origin ? [{ id, origin: terms.origin }] : [])),
  );
  await addDeadlines(
    write,
    added.flatMap(({ job: { terms }, row: { id }, runAt }) =>
      terms?.deadline === undefined ? [] : [{ id, runAt, deadline: terms.deadline }],
    ),
  );
}

const COLUMNS = {
  id: "integer",
  stage: "text",
  queue: "text",
  activity: "text",
  context: "text",
  priority: "integer",
  trusted: "integer",
  lock_key: "text",
  lock_turn: "integer",
  parent_id: "integer",
  owner: "text",
  created_at: "integer",
  run_at: "integer",
  input: "text",
  place: "text",
  kept: "integer",
  watchers: "text",
  terms: "text",
} as const;
