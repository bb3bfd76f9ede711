import { and, desc, eq, inArray, sql } from "drizzle-orm";
import type { Session } from "./database.ts";
import type { NodeState } from "./records.ts";
import { nodes } from "./schema.ts";
import type { Write } from "./write.ts";

export type NodeRecord = typeof nodes.$inferSelect;

export function listNodes({ db }: Session): Promise<NodeRecord[]> {
  return db.select().from(nodes).orderBy(desc(nodes.startedAt), nodes.name);
}

/** Starts a lease under a node's name, which ends any earlier lease of that name. */
export async function join(write: Write, node: Pick<NodeRecord, "name" | "lease" | "profile" | "load">): Promise<void> {
  const row = { ...node, state: "up" as const, startedAt: write.now, heartbeatAt: write.now };
  await write.db.insert(nodes).values(row).onConflictDoUpdate({ target: sql`name`, set: row });
  write.notify({ type: "nodes" });
}

export interface Beat {
  lease: number;
  state: NodeState;
  load: string;
  profile?: string;
  /** Whether anything but the time differs from the last beat. */
  changed: boolean;
}

/** Renews a lease, and answers with the database's time; with null if the lease has ended. */
export async function heartbeat(write: Write, { lease, changed, ...values }: Beat): Promise<number | null> {
  const renewed = await write.db
    .update(nodes)
    .set({ ...values, heartbeatAt: write.now })
    .where(and(eq(nodes.lease, lease), inArray(nodes.state, ["up", "stopping"])));
  if (changed) write.notify({ type: "nodes" });
  return renewed.changed > 0 ? write.now : null;
}
