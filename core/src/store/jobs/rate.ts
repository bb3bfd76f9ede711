/** A queue's rate holds over every window, not only on average: the store keeps what it granted within the last one. */

import { and, eq, gt, lte, sql } from "drizzle-orm";
import type { Session } from "../database.ts";
import { insertion } from "../insertion.ts";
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
      oldest: sql<number | null>`min(case when ${rateGrants.jobs} > 0 then ${rateGrants.grantedAt} end)`,
    })
    .from(rateGrants)
    .where(and(eq(rateGrants.queue, queue), gt(rateGrants.grantedAt, now - rate.per)));
  return { left: Math.max(0, rate.limit - (use?.used ?? 0)), freesIn: (use?.oldest ?? now) + rate.per - now };
}

function dated(instant: number, { per }: Rate): number {
  const slice = Math.ceil(per / SLICES);
  return (Math.floor(instant / slice) + 1) * slice;
}

async function add({ db, dialect }: Write, queue: string, changes: Map<number, number>): Promise<void> {
  const rows = [...changes].map(([grantedAt, jobs]) => [queue, grantedAt, jobs]);
  const insert = insertion({ dialect }, "rate_grants", { queue: "text", granted_at: "integer", jobs: "integer" }, rows);
  await db.run(sql`${insert} where true
    on conflict (queue, granted_at) do update set jobs = rate_grants.jobs + excluded.jobs`);
}

/** Answers with the grant's date. */
export async function recordGrant(write: Write, queue: string, rate: Rate, jobs: number): Promise<number> {
  const now = write.clock();
  await write.db.delete(rateGrants).where(and(eq(rateGrants.queue, queue), lte(rateGrants.grantedAt, now - rate.per)));
  await add(write, queue, new Map([[dated(now, rate), jobs]]));
  return dated(now, rate);
}

export interface GrantUses {
  queue: string;
  rate: Rate;
  /** `startedAt` is null for a job that was handed back. */
  uses: { grantedAt: number; startedAt: number | null }[];
}

/** A job starts some time after its claim, or not at all. This moves each grant to the start, or takes it back. */
export async function redateGrants(write: Write, { queue, rate, uses }: GrantUses): Promise<void> {
  const changes = new Map<number, number>();
  for (const { grantedAt, startedAt } of uses) {
    const usedAt = startedAt === null ? null : dated(startedAt, rate);
    if (usedAt !== null && usedAt <= grantedAt) continue;
    changes.set(grantedAt, (changes.get(grantedAt) ?? 0) - 1);
    if (usedAt !== null) changes.set(usedAt, (changes.get(usedAt) ?? 0) + 1);
  }
  if (changes.size === 0) return;
  await write.dialect.exclude(write.db, "queue", [queue]);
  await add(write, queue, changes);
}
