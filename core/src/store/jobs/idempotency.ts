import { type SQL, sql } from "drizzle-orm";
import type { Cell, NewKey } from "../database.ts";
import type { Stage } from "../records.ts";
import { idempotencyKeys } from "../schema.ts";
import type { Write } from "../write.ts";
import type { Enqueued, NewJob } from "./enqueue.ts";

export interface Idempotency {
  key: string;
  inputHash: string;
  /** How long a key binds, in milliseconds. */
  lasts: number;
}

/** The job at `index` of a call brought other input under a key that is in use, or met one that is `busy`. */
export interface KeyConflict {
  index: number;
  /** Absent when the key's first use is in the same commit. */
  firstId?: number;
  /** A transaction that has not ended holds the key. The same call may go well later. */
  busy?: true;
}

interface Use {
  inputHash: string;
  row: Enqueued;
}

/** A key as it is stored. Each owner has its own, and the jobs without an owner share theirs. */
const keyOf = ({ owner, idempotency }: NewJob): string => (owner ?? "") + JSON.stringify(idempotency?.key);
const nameOf = (job: NewJob): string => `${job.activity} ${keyOf(job)}`;

/** The keys of these jobs, but for an expired one that an application's open transaction is replacing. */
export function unlockedKeys({ dialect }: Write, jobIds: number[] | SQL): SQL {
  const among = (ids: number[] | SQL): SQL => dialect.among(idempotencyKeys.jobId, ids);
  return among(sql`select job_id from idempotency_keys where ${among(jobIds)} ${dialect.skipLocked}`);
}

/**
 * The idempotency keys that one statement of enqueues meets. It takes no lock: of two nodes that add one key at once,
 * the primary key stops one, which then tries again and finds the key.
 */
export class KeyRegister {
  readonly #write: Write;
  readonly #uses = new Map<string, Use>();
  readonly #busy: string[];
  readonly #added: { call: number; activity: string; key: string; use: Use }[] = [];

  private constructor(write: Write, busy: string[]) {
    this.#write = write;
    this.#busy = busy;
  }

  static async load(write: Write, calls: NewJob[][], busy: string[]): Promise<KeyRegister> {
    const register = new KeyRegister(write, busy);
    const asked: Cell[][] = [];
    for (const jobs of calls)
      for (const job of jobs)
        if (job.idempotency) asked.push([job.activity, keyOf(job), write.now - job.idempotency.lasts]);
    if (asked.length === 0) return register;

    const given = write.dialect.given({ activity: "text", name: "text", since: "integer" }, asked);
    const found = await write.db.values<[string, string, string, number, Stage | null, number, number]>(sql`
      select k.activity, k.name, k.input_hash, k.job_id, coalesce(j.stage, k.last_stage), coalesce(j.running, 0),
        k.created_at - given.since
      from ${given} cross join idempotency_keys k left join jobs j on j.id = k.job_id
      where k.activity = given.activity and k.name = given.name`);
    const expired: number[] = [];
    for (const [activity, name, inputHash, id, stage, running, timeLeft] of found) {
      if (timeLeft <= 0) expired.push(id);
      else register.#uses.set(`${activity} ${name}`, { inputHash, row: { id, stage: stage as Stage, running } });
    }
    if (expired.length > 0) {
      await write.db.delete(idempotencyKeys).where(unlockedKeys(write, expired));
    }
    return register;
  }

  conflictIn(jobs: NewJob[]): KeyConflict | undefined {
    if (!jobs.some(({ idempotency }) => idempotency)) return undefined;
    const inCall = new Map<string, string>();
    for (const [index, job] of jobs.entries()) {
      const { idempotency } = job;
      if (!idempotency) continue;
      const name = nameOf(job);
      if (this.#busy.includes(name)) return { index, busy: true };
      const use = this.#uses.get(name);
      const inputHash = use?.inputHash ?? inCall.get(name) ?? idempotency.inputHash;
      if (inputHash !== idempotency.inputHash) return { index, firstId: use?.row.id || undefined };
      inCall.set(name, inputHash);
    }
    return undefined;
  }

  firstJob(job: NewJob): Enqueued | undefined {
    return job.idempotency && this.#uses.get(nameOf(job))?.row;
  }

  add(call: number, job: NewJob, row: Enqueued): void {
    const { activity, idempotency } = job;
    if (!idempotency) return;
    const use = { inputHash: idempotency.inputHash, row };
    this.#uses.set(nameOf(job), use);
    this.#added.push({ call, activity, key: keyOf(job), use });
  }

  /** Writes the added keys, once their jobs have ids. If it cannot, it writes none and answers with the busy ones. */
  async save(): Promise<string[] | undefined> {
    if (this.#added.length === 0) return undefined;
    const { db, dialect, now } = this.#write;
    const keys = this.#added.map(
      ({ call, activity, key, use }): NewKey => [call, activity, key, use.inputHash, use.row.id],
    );
    return (await dialect.addKeys(db, keys, now))?.map(([, activity, name]) => `${activity} ${name}`);
  }
}
