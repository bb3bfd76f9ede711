import { and, eq } from "drizzle-orm";
import type { Session } from "../database.ts";
import { jobs } from "../schema.ts";
import type { Write } from "../write.ts";
import { touchKeys } from "./lock-line.ts";
import { idsOf, move } from "./move.ts";
import { type Acted, actOn, type Selection } from "./selection.ts";

/** Cancels waiting and broken jobs at once. A claimed one is marked, and its node stops it and records the end. */
export function cancel(write: Write, selection: Selection): Promise<Acted> {
  return actOn(
    write,
    selection,
    ({ stage }) => stage !== "succeeded" && stage !== "cancelled",
    async (held) => {
      const unclaimed = held.filter(({ stage }) => stage !== "claimed");
      await move(write, unclaimed, "cancelled", { endedAt: write.now, lockTurn: null });
      touchKeys(write, unclaimed);

      const claimed = held.filter(({ stage }) => stage === "claimed");
      if (claimed.length === 0) return;
      await write.db
        .update(jobs)
        .set({ stopRequested: 1 })
        .where(write.dialect.among(jobs.id, idsOf(claimed)));
      write.notify({ type: "stop-requested" });
    },
  );
}

export async function stopRequests({ db }: Session, lease: number): Promise<number[]> {
  return idsOf(
    await db
      .select({ id: jobs.id })
      .from(jobs)
      .where(and(eq(jobs.stage, "claimed"), eq(jobs.lease, lease), eq(jobs.stopRequested, 1))),
  );
}
