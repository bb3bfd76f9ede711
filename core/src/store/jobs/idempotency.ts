import { sql } from "drizzle-orm";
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

/** The job at `index` of a call brought other input under a key that is in use. */
export interface KeyConflict {
  index: number;
  /** Absent when the key's first use is in the same commit. */
  firstId?: number;
}

interface Use {
  inputHash: string;
  row: Enqueued;
}

/** A key as it is stored. Each owner has its own, and the jobs without an owner share theirs. */
const keyOf = ({ owner, idempotency }: NewJob): string => (owner ?? "") + JSON.stringify(idempotency?.key);
const nameOf = (job: NewJob): string => `${job.activity} ${keyOf(job)}`;

/**
 * The idempotency keys that one statement of enqueues meets. It takes no lock: of two nodes that add one key at once,
 * the primary key fails one, whose transaction then runs again and finds the key.
 */
export class KeyRegister {
  readonly #write: Write;
  readonly #uses = new Map<string, Use>();
  readonly #added: { activity: string; key: string; use: Use }[] = [];

  private constructor(write: Write) {
    this.#write = write;
  }

  static async load(write: Write, jobs: NewJob[]): Promise<KeyRegister> {
    const register = new KeyRegister(write);
    const asked = jobs.flatMap((job) =>
      job.idempotency ? [[job.activity, keyOf(job), write.now - job.idempotency.lasts]] : [],
    );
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
      await write.db.delete(idempotencyKeys).where(write.dialect.among(idempotencyKeys.jobId, expired));
    }
    return register;
  }

  conflictIn(jobs: NewJob[]): KeyConflict | undefined {
    const inCall = new Map<string, string>();
    for (const [index, job] of jobs.entries()) {
      const { idempotency } = job;
      if (!idempotency) continue;
      const name = nameOf(job);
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

  add(job: NewJob, row: Enqueued): void {
    const { activity, idempotency } = job;
    if (!idempotency) return;
    const use = { inputHash: idempotency.inputHash, row };
    this.#uses.set(nameOf(job), use);
    this.#added.push({ activity, key: keyOf(job), use });
  }

  /** Writes the added keys, once their jobs have ids. */
  async save(): Promise<void> {
    if (this.#added.length === 0) return;
    const { db, dialect, now } = this.#write;
    const given = dialect.given(
      { activity: "text", name: "text", input_hash: "text", job_id: "integer", created_at: "integer" },
      this.#added.map(({ activity, key, use }) => [activity, key, use.inputHash, use.row.id, now]),
    );
    await db.run(sql`
      insert into idempotency_keys (activity, name, input_hash, job_id, created_at)
      select * from ${given} order by activity, name`);
  }
}
