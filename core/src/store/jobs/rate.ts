/** A queue's rate holds over every window, not only on average: the store keeps what it granted within the last one. */
import { and, eq, gt, lte, sql } from "drizzle-orm";
import type { Session } from "../database.ts";
import { rateGrants } from "../schema.ts";
import type { Write } from "../write.ts";

export interface Rate {
  limit: number;
  /** Milliseconds. */
  per: number;
}

/** Grants are dated to the end of a hundredth of the window, which bounds their rows whatever the limit. */
const SLICES = 100;

/** How many jobs the rate allows now, and in how many milliseconds the oldest grant leaves the window. */
export async function rateUse(
  { db, clock }: Session,
  queue: string,
  rate: Rate,
): Promise<{ left: number; freesIn: number }> {
  const now = clock();
  const [use] = await db
    .select({
      used: sql<number>`cast(coalesce(sum(${rateGrants.jobs}), 0) as bigint)`,
      oldest: sql<number | null>`min(${rateGrants.grantedAt})`,
    })
    .from(rateGrants)
    .where(and(eq(rateGrants.queue, queue), gt(rateGrants.grantedAt, now - rate.per)));
  return { left: Math.max(0, rate.limit - (use?.used ?? 0)), freesIn: (use?.oldest ?? now) + rate.per - now };
}

export async function recordGrant({ db, clock }: Write, queue: string, rate: Rate, jobs: number): Promise<void> {
  const now = clock();
  const slice = Math.ceil(rate.per / SLICES);
  const grantedAt = (Math.floor(now / slice) + 1) * slice;
  await db.delete(rateGrants).where(and(eq(rateGrants.queue, queue), lte(rateGrants.grantedAt, now - rate.per)));
  await db.run(sql`
    insert into rate_grants (queue, granted_at, jobs) values (${queue}, ${grantedAt}, ${jobs})
    on conflict (queue, granted_at) do update set jobs = rate_grants.jobs + excluded.jobs`);
}
