/** What passes from a holder down to its parts. */
import { and, inArray, isNotNull, ne } from "drizzle-orm";
import { cancel } from "../../../store/jobs/cancel.ts";
import { idsOf } from "../../../store/jobs/move.ts";
import type { Write } from "../../../store/write.ts";
import { parts } from "./schema.ts";
import type { Holder } from "./tree.ts";

/** Cancels the jobs of the holders' parts, broken ones too. Those that are holders themselves pass it on. */
export async function stopParts(write: Write, stopped: Holder[]): Promise<void> {
  if (stopped.length === 0) return;
  const open = await write.db
    .select({ id: parts.jobId })
    .from(parts)
    .where(
      and(write.dialect.among(parts.holderId, idsOf(stopped)), ne(parts.state, "succeeded"), isNotNull(parts.jobId)),
    );
  await cancel(write, { ids: idsOf(open as { id: number }[]) });
}

/** Puts the holders' broken and cancelled parts in line again. They start as new ones do, so `concurrency` holds. */
export async function readyAgain({ db, dialect }: Write, resumed: Holder[]): Promise<void> {
  if (resumed.length === 0) return;
  await db
    .update(parts)
    .set({ state: "ready" })
    .where(and(dialect.among(parts.holderId, idsOf(resumed)), inArray(parts.state, ["broken", "cancelled"])));
  for (const holder of resumed) [holder.broken, holder.cancelled] = [0, 0];
}
