import { eq, lte } from "drizzle-orm";
import type { Session } from "../../../store/database.ts";
import type { Write } from "../../../store/write.ts";
import { sessions, users } from "../schema.ts";
import { holdUser, type UserRecord } from "../users/queries.ts";

export type SessionRecord = typeof sessions.$inferSelect;

export async function findSession(
  { db }: Session,
  hash: string,
): Promise<{ session: SessionRecord; user: UserRecord | null } | undefined> {
  const joined = db
    .select({ session: sessions, user: users })
    .from(sessions)
    .leftJoin(users, eq(users.id, sessions.userId));
  return (await joined.where(eq(sessions.hash, hash)))[0];
}

/** Refuses a user who is no longer as it was when it proved itself: checking a password takes time. */
export async function createSession(write: Write, session: SessionRecord, proved?: UserRecord): Promise<boolean> {
  if (proved) {
    const user = await holdUser(write, proved.name);
    const same = (["id", "password", "identity", "disabled"] as const).every(
      (field) => user?.[field] === proved[field],
    );
    if (!same) return false;
  }
  await write.db.delete(sessions).where(lte(sessions.expiresAt, write.now));
  await write.db.insert(sessions).values(session);
  return true;
}

export async function deleteSession({ db }: Write, hash: string): Promise<void> {
  await db.delete(sessions).where(eq(sessions.hash, hash));
}
