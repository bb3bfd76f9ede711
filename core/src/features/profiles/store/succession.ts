/** A restart takes the place of its original, and of the jobs that have taken over from that one before. */
import { sql } from "drizzle-orm";
import { hold } from "../../../store/jobs/move.ts";
import type { Write } from "../../../store/write.ts";
import { getProfileJobs, type ProfileJobRecord } from "./find.ts";

/**
 * By the id of each original, the latest of its earlier restarts and replays, held. The restart of a replay has only
 * some of the records, and so takes the place of no job that has all.
 */
export async function latestHeirs(
  write: Write,
  originals: ProfileJobRecord[],
): Promise<Map<number, ProfileJobRecord[]>> {
  const heirs = new Map(originals.map(({ jobId }): [number, ProfileJobRecord[]] => [jobId, []]));
  const seen = new Set<string>();
  for (let reached = originals.map((original) => ({ original, record: original })); ; ) {
    const links = reached.flatMap(({ original, record }) =>
      [record.restartedBy, record.replayedBy].flatMap((id) => (id === null ? [] : [{ original, id }])),
    );
    if (links.length === 0) return heirs;
    const ids = links.map(({ id }) => id);
    await hold(write, write.dialect.among(sql`id`, ids));
    const records = new Map((await getProfileJobs(write, ids)).map((record) => [record.jobId, record]));
    reached = [];
    for (const { original, id } of links) {
      const record = records.get(id);
      const link = `${original.jobId} ${id}`;
      if (!record || seen.has(link) || (original.picksId !== null && record.picksId === null)) continue;
      seen.add(link);
      reached.push({ original, record });
      if (record.restartedBy === null) heirs.get(original.jobId)?.push(record);
    }
  }
}

export interface Succession {
  earlier: ProfileJobRecord;
  successor: number;
}

/** The periods of a broken job begin here. */
export async function markRestarted(write: Write, successions: Succession[]): Promise<void> {
  if (successions.length === 0) return;
  const given = write.dialect.given(
    { id: "integer", successor: "integer", settled: "integer" },
    successions.map(({ earlier, successor }) => [
      earlier.jobId,
      successor,
      earlier.stage === "broken" ? write.now : null,
    ]),
  );
  await write.db.run(sql`
    update profile_jobs set restarted_by = given.successor, settled_at = coalesce(given.settled, settled_at)
    from ${given} where job_id = given.id`);
  await write.db.run(sql`update jobs set replaced_by = given.successor from ${given} where jobs.id = given.id`);
}

/** An earlier replay has been cancelled, and must now stay so. */
export async function markReplayed({ db }: Write, { earlier, successor }: Succession): Promise<void> {
  await db.run(sql`update profile_jobs set replayed_by = ${successor} where job_id = ${earlier.jobId}`);
  if (earlier.replayedBy === null) return;
  await db.run(sql`update profile_jobs set restarted_by = ${successor} where job_id = ${earlier.replayedBy}`);
  await db.run(sql`update jobs set replaced_by = ${successor} where id = ${earlier.replayedBy}`);
}
