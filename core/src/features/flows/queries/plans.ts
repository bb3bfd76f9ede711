import { parseJson } from "@millrace/sdk/json";
import { eq } from "drizzle-orm";
import type { Session } from "../../../store/database.ts";
import type { Write } from "../../../store/write.ts";
import type { Plan, StoredPlan } from "../plan.ts";
import { SizedCache } from "../sized-cache.ts";
import { flowPlans } from "./schema.ts";

/** By the hash of its text, so an entry is never out of date. */
const read = new SizedCache<Plan>(20_000_000);

export async function savePlan({ db }: Write, { hash, json }: StoredPlan): Promise<void> {
  const [saved] = await db.select({ hash: flowPlans.hash }).from(flowPlans).where(eq(flowPlans.hash, hash));
  if (!saved) await db.insert(flowPlans).values({ hash, plan: json });
}

export async function planOf({ db }: Session, hash: string): Promise<Plan> {
  const known = read.get(hash);
  if (known) return known;
  const [row] = await db.select().from(flowPlans).where(eq(flowPlans.hash, hash));
  return row ? read.set(hash, parseJson(row.plan) as Plan, row.plan.length) : {};
}
