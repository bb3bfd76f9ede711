import { type SQL, sql } from "drizzle-orm";
import type { Session } from "../../../store/database.ts";
import { hold, idsOf } from "../../../store/jobs/move.ts";
import { erase } from "../../../store/jobs/remove.ts";
import { letGo } from "../../../store/jobs/sweep.ts";
import type { Write } from "../../../store/write.ts";
import { periodsOf } from "../periods.ts";
import type { ProfileSettings } from "../settings.ts";
import { dropBackups } from "./drop.ts";
import { BACKUP, LOGS } from "./schema.ts";

const BATCH = 500;
/** As in the index, or it would not be used. */
const SETTLED = sql`settled_at is not null and remains > 0`;

interface Expired {
  part: typeof BACKUP | typeof LOGS;
  where: SQL;
}

/** The first kind of thing that has outlived its time. The cost follows the number of different `days`. */
async function firstExpired({ db, now }: Session, settings: ProfileSettings): Promise<Expired | undefined> {
  for (const remains of [BACKUP | LOGS, BACKUP, LOGS]) {
    for (let past = -2; ; ) {
      const [oldest] = await db.values<[number, number]>(sql`
        select days, settled_at from profile_jobs where ${SETTLED} and remains = ${remains} and days > ${past}
        order by days, settled_at limit 1`);
      if (!oldest) break;
      const [days, settledAt] = oldest;
      const { backup, logs } = periodsOf(days, settings);
      for (const [part, period] of [[BACKUP, backup] as const, [LOGS, logs] as const]) {
        if (remains & part && settledAt <= now - period)
          return {
            part,
            where: sql`${SETTLED} and remains = ${remains} and days = ${days} and settled_at <= ${now - period}`,
          };
      }
      past = days;
    }
  }
  return undefined;
}

export const hasExpiredBackups = async (session: Session, settings: ProfileSettings): Promise<boolean> =>
  (await firstExpired(session, settings)) !== undefined;

/** Deletes one batch of backups or of logs, and answers with the number of their jobs. */
export async function expireBackups(write: Write, settings: ProfileSettings): Promise<number> {
  const { db, dialect } = write;
  const expired = await firstExpired(write, settings);
  if (!expired) return 0;
  const select = async (where: SQL): Promise<number[]> =>
    (await db.values<[number]>(sql`select job_id from profile_jobs where ${where} limit ${BATCH}`)).flat();
  const among = (ids: number[]): SQL => dialect.among(sql`job_id`, ids);

  const held = await hold(write, dialect.among(sql`id`, await select(expired.where)));
  // Asked again now that the jobs are held: another node may have retried one meanwhile.
  const ids = await select(sql`${among(idsOf(held))} and ${expired.where}`);
  if (expired.part === BACKUP) await dropBackups(write, ids);
  else {
    await db.run(sql`delete from job_logs where ${among(ids)}`);
    await db.run(sql`update profile_jobs set remains = remains & ${BACKUP} where ${among(ids)}`);
  }

  const bare = new Set(await select(sql`${among(ids)} and remains = 0`));
  await letGo(write, [...bare]);
  // It was restarted, and with no backup it could never be retried.
  const broken = held.filter(({ id, stage }) => bare.has(id) && stage === "broken");
  if (broken.length > 0) await erase(write, broken);
  return ids.length;
}
