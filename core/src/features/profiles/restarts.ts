import type { Trace } from "@millrace/sdk";
import { inTrace } from "../../kernel/jobs/trace.ts";
import { Refusal } from "../../kernel/refusal.ts";
import type { Enqueued } from "../../store/jobs/enqueue.ts";
import { ENDED, stateOf } from "../../store/records.ts";
import type { Profile } from "./intake.ts";
import { type ProfileParts, versionOf } from "./parts.ts";
import type { Order, SavedBlob } from "./protocol.ts";
import type { BackupFilter, ProfileJobRecord } from "./store/find.ts";
import { isGivenUp } from "./store/given-up.ts";
import type { Rerun } from "./store/restart.ts";

const BATCH = 500;

export interface Choice {
  version: "current" | "original";
  cancelBroken?: boolean;
}

export const backupGone = (id: number): Refusal =>
  new Refusal("not-found", `job ${id} has no backup any more. Its profile's backup.days says how long one stays.`);

/** Runs backups again, as new jobs. */
export class Restarts {
  readonly #parts: ProfileParts;

  constructor(parts: ProfileParts) {
    this.#parts = parts;
  }

  async restart(record: ProfileJobRecord, choice: Choice, trace?: Trace): Promise<Enqueued> {
    this.#checkEnded(record, "restarted");
    const rerun = await this.#rerunOf(record, "restart", await this.#profileFor(record, choice));
    return this.#run({ ...rerun, cancelBroken: choice.cancelBroken }, trace);
  }

  /** Takes only the records that the job has set aside. */
  async replay(record: ProfileJobRecord, choice: Choice, trace?: Trace): Promise<Enqueued> {
    const { jobId, rejectsId, restartedBy, replayedBy, stage } = record;
    this.#checkEnded(record, "replayed");
    const refuse = (why: string): Refusal => new Refusal("conflict", `job ${jobId} ${why}`);
    if (rejectsId === null)
      throw refuse(
        "has no rejected records, which are all that a replay takes. Retry it to go on where it failed, or restart it " +
          "to run its whole input again with the current profile.",
      );
    if (stage !== "succeeded") throw refuse(`is ${stage}, so not only its rejected records are missing. Restart it.`);
    if (restartedBy !== null)
      throw refuse(`has been restarted by job ${restartedBy}, which took all its records. Replay that one.`);
    if (replayedBy !== null) {
      const earlier = await this.#parts.store.getBriefJob(replayedBy);
      if (!earlier || !isGivenUp(earlier))
        throw refuse(`has been replayed by job ${replayedBy}. Replay or restart that one.`);
    }
    return this.#run(await this.#rerunOf(record, "replay", await this.#profileFor(record, choice)), trace);
  }

  /** How many jobs a bulk restart would make. Throws the Refusal that would stop it halfway. */
  async count(filter: BackupFilter, choice: Choice, upTo: number): Promise<number> {
    let count = 0;
    for (let after: number | undefined = 0; after !== undefined; ) {
      const batch: Awaited<ReturnType<Restarts["batch"]>> = await this.batch(filter, choice, after, upTo);
      count += batch.reruns.length;
      after = batch.last;
    }
    return count;
  }

  async restartAll(filter: BackupFilter, choice: Choice, upTo: number): Promise<number> {
    let count = 0;
    for (let after: number | undefined = 0; after !== undefined; ) {
      const batch: Awaited<ReturnType<Restarts["batch"]>> = await this.batch(filter, choice, after, upTo);
      if (batch.reruns.length > 0) count += (await this.#parts.store.rerunInputs(batch.reruns)).length;
      after = batch.last;
    }
    return count;
  }

  /** The next restarts of a filter, oldest first. Without `last`, none follow. */
  async batch(
    filter: BackupFilter,
    choice: Choice,
    after: number,
    upTo: number,
  ): Promise<{ reruns: Rerun[]; last?: number }> {
    const { store } = this.#parts;
    const range = { order: "asc", limit: BATCH, past: after } as const;
    const { matches, next } = await store.findBackups({ ...filter, restartable: true }, range);
    const records = await store.getProfileJobs(matches.map(({ jobId }) => jobId).filter((id) => id <= upTo));
    const known = new Map<string, Profile>();
    const reruns: Rerun[] = [];
    for (const record of records.sort((a, b) => a.jobId - b.jobId)) {
      if (record.restartedBy !== null || record.inputId === null) continue;
      const key = `${record.profile} ${(JSON.parse(record.order) as Order).version}`;
      if (!known.has(key)) known.set(key, await this.#profileFor(record, choice));
      const rerun = await this.#rerunOf(record, "restart", known.get(key) as Profile);
      reruns.push({ ...rerun, cancelBroken: choice.cancelBroken });
    }
    return { reruns, last: next !== undefined && next < upTo ? next : undefined };
  }

  #checkEnded(record: ProfileJobRecord, verb: string): void {
    if (record.inputId === null) throw backupGone(record.jobId);
    if (!ENDED.includes(record.stage)) {
      const or = record.stage === "scheduled" ? ", or retry it to have its next attempt now" : "";
      const message = `job ${record.jobId} is ${stateOf(record)}: only one that has ended can be ${verb}. Cancel it first${or}.`;
      throw new Refusal("conflict", message);
    }
  }

  async #profileFor({ profile, order }: ProfileJobRecord, { version }: Choice): Promise<Profile> {
    if (version === "original") return versionOf(this.#parts, profile, (JSON.parse(order) as Order).version);
    const current = this.#parts.profiles.find(profile);
    if (current) return current;
    throw new Refusal(
      "conflict",
      `the profile "${profile}" has been deleted. Ask for the version "original", or define it again.`,
    );
  }

  async #rerunOf(record: ProfileJobRecord, as: Rerun["as"], profile: Profile): Promise<Rerun> {
    const { store, intake } = this.#parts;
    const { jobId, inputId, size, restartedBy, replayedBy } = record;
    const order: Order = JSON.parse(record.order);
    const link =
      as === "restart" ? { restartOf: String(jobId), replayOf: order.replayOf } : { replayOf: String(jobId) };
    const arrival = intake.arrivalOf(profile, { id: inputId as number, size }, order, {
      receivedAt: order.receivedAt,
      ...link,
    });
    arrival.job.parentId = jobId;
    arrival.failed = record.failed === 1;
    if (as === "restart") arrival.starterId = record.starterId;

    const picksId = as === "replay" ? record.rejectsId : record.picksId;
    if (picksId !== null) {
      const picks = await store.findBlob(picksId);
      if (!picks) throw backupGone(jobId);
      if (!profile.spec.parse)
        throw new Refusal("conflict", `the profile "${profile.name}" no longer parses, so it cannot replay records.`);
      arrival.picks = { id: picksId, size: picks.size } satisfies SavedBlob;
    }
    return { of: jobId, as, after: as === "restart" ? restartedBy : replayedBy, arrival };
  }

  async #run(rerun: Rerun, trace: Trace | undefined): Promise<Enqueued> {
    inTrace(rerun.arrival.job, trace);
    const [made] = await this.#parts.store.rerunInputs([rerun]);
    if (made) return made;
    throw new Refusal("conflict", `job ${rerun.of} has been changed by someone else just now. Look at it again.`);
  }
}
