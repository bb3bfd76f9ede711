import type { Origin } from "@millrace/sdk/api";
import { stringifyJson } from "@millrace/sdk/json";
import { sql } from "drizzle-orm";
import { ANY_PLACE, type Stage, SYSTEM_CONTEXT } from "../records.ts";
import { addJobSecrets } from "../secrets.ts";
import { groupBy, laneKey, type Write } from "../write.ts";
import { addDeadlines } from "./deadlines.ts";
import { type Idempotency, type KeyConflict, KeyRegister } from "./idempotency.ts";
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
export function enqueue(write: Write, calls: NewJob[][]): Promise<(Enqueued[] | KeyConflict)[]> {
  return enqueueBut(write, calls, []);
}

/** `busy` are the idempotency keys that open transactions were found to hold. */
async function enqueueBut(write: Write, calls: NewJob[][], busy: string[]): Promise<(Enqueued[] | KeyConflict)[]> {
  const keys = await KeyRegister.load(write, calls.flat(), busy);
  const added: { job: NewJob; row: Enqueued; runAt: number }[] = [];
  const answers = calls.map(
    (jobs, call) =>
      keys.conflictIn(jobs) ??
      jobs.map((job) => {
        const first = keys.firstJob(job);
        if (first) return first;
        const runAt = Math.max(write.now, job.runAt ?? write.now + (job.delay ?? 0));
        const stage = runAt > write.now ? "scheduled" : job.lockKey === undefined ? "ready" : "blocked";
        const row: Enqueued = { id: 0, stage, running: 0 };
        added.push({ job, row, runAt });
        keys.add(call, job, row);
        return row;
      }),
  );
  if (added.length === 0) return answers;

  const lines = added.flatMap(({ job, row }) => (row.stage === "blocked" ? [JSON.stringify(job.lockKey)] : []));
  if (lines.length > 0) await promoteAhead(write, lines);
  const ids = await write.dialect.reserveIds(write.db, added.length);
  const rows = added.map(({ job, row, runAt }, index) => {
    row.id = ids[index] as number;
    const lockKey = job.lockKey === undefined ? null : JSON.stringify(job.lockKey);
    const turn = row.stage === "blocked" ? row.id : null;
    if (lockKey && turn) write.touchedKeys.add(lockKey);
    if (row.stage === "scheduled") write.dueAt(runAt);
    const { queue, activity, context = SYSTEM_CONTEXT, priority, parentId = null, owner = null, input } = job;
    // biome-ignore format: the columns below, in their order
    return [
      row.id, row.stage, queue, activity, context, priority, job.trusted ? 1 : 0, lockKey, turn, parentId, owner, write.now,
      runAt, input, job.place ?? ANY_PLACE, job.kept ? 1 : 0, job.watchers?.join() || null, job.terms || job.watchers ? stringifyJson(job.terms ?? {}) : null,
    ];
  });
  const met = await keys.save();
  if (met) return enqueueBut(write, calls, [...busy, ...met]);
  await write.db.run(sql`
    insert into jobs (${sql.raw(Object.keys(COLUMNS).join())}) select * from ${write.dialect.given(COLUMNS, rows)}`);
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

  const placed = added.map(({ job, row: { id, stage } }) => {
    const { queue, activity, context = SYSTEM_CONTEXT, priority, place = ANY_PLACE } = job;
    return { id, stage, queue, activity, context, priority, place };
  });
  for (const lane of groupBy(placed, laneKey)) {
    write.moved(
      lane[0],
      null,
      lane[0].stage,
      lane.map(({ id }) => id),
    );
  }
  return answers;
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
