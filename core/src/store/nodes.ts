import { and, desc, eq, inArray, lte, not, sql } from "drizzle-orm";
import type { Session } from "./database.ts";
import type { NodeState } from "./records.ts";
import { nodes } from "./schema.ts";
import type { Write } from "./write.ts";

export type NodeRecord = typeof nodes.$inferSelect;

export const IS_ALIVE = inArray(nodes.state, ["up", "stopping"]);
/** A node that has stopped or died stays in the list for this long. */
const LISTED_FOR = 86_400_000;

export function listNodes({ db }: Session): Promise<NodeRecord[]> {
  return db.select().from(nodes).orderBy(desc(nodes.startedAt), nodes.name);
}

export interface Joining extends Pick<NodeRecord, "name" | "lease" | "profile" | "load" | "draining"> {
  /** A lease under the same name that is known to have ended. */
  replaces?: number;
}

/** Starts a lease under a node's name. If another lease has the name, answers with that and how long it has been silent. */
export async function join(
  write: Write,
  { replaces, ...node }: Joining,
): Promise<(NodeRecord & { silentFor: number }) | undefined> {
  const { db, dialect, now } = write;
  await dialect.exclude(db, "name", [node.name]);
  const [holder] = await db
    .select()
    .from(nodes)
    .where(and(eq(nodes.name, node.name), IS_ALIVE));
  if (holder && holder.lease !== replaces) return { ...holder, silentFor: now - holder.heartbeatAt };

  await db.delete(nodes).where(and(not(IS_ALIVE), lte(nodes.heartbeatAt, now - LISTED_FOR)));
  const row = { ...node, state: "up" as const, startedAt: now, heartbeatAt: now };
  await db.insert(nodes).values(row).onConflictDoUpdate({ target: sql`name`, set: row });
  write.notify({ type: "nodes" });
  return undefined;
}

export interface Beat {
  lease: number;
  state: NodeState;
  load: string;
  profile: string;
  /** Whether anything but the time differs from the last beat. */
  changed: boolean;
}

/** Renews a lease, and answers with the database's time; with nothing if the lease has ended. */
export async function heartbeat(
  write: Write,
  { lease, changed, ...values }: Beat,
): Promise<{ now: number; draining: boolean } | undefined> {
  const [renewed] = await write.db
    .update(nodes)
    .set({ ...values, heartbeatAt: write.now })
    .where(and(eq(nodes.lease, lease), IS_ALIVE))
    .returning({ draining: nodes.draining });
  if (changed) write.notify({ type: "nodes" });
  return renewed && { now: write.now, draining: renewed.draining === 1 };
}

/** False if no live node has that name. */
export async function setDraining(write: Write, name: string, draining: boolean): Promise<boolean> {
  const { changed } = await write.db
    .update(nodes)
    .set({ draining: Number(draining) })
    .where(and(eq(nodes.name, name), IS_ALIVE));
  write.notify({ type: "drain", node: name });
  write.notify({ type: "nodes" });
  return changed > 0;
}
