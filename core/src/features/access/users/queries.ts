import { desc, eq, lt, sql } from "drizzle-orm";
import type { Session } from "../../../store/database.ts";
import type { Write } from "../../../store/write.ts";
import { sessions, users } from "../schema.ts";

export type UserRecord = typeof users.$inferSelect;
export type UserChange = Partial<Omit<UserRecord, "id" | "name" | "createdAt">>;
export type Taken = { taken: "name" | "identity" };

export async function findUser({ db }: Session, name: string): Promise<UserRecord | undefined> {
  return (await db.select().from(users).where(eq(users.name, name)))[0];
}

export async function findUserByIdentity({ db }: Session, identity: string): Promise<UserRecord | undefined> {
  return (await db.select().from(users).where(eq(users.identity, identity)))[0];
}

export function listUsers({ db }: Session, limit: number, before = Number.MAX_SAFE_INTEGER): Promise<UserRecord[]> {
  return db.select().from(users).where(lt(users.id, before)).orderBy(desc(users.id)).limit(limit);
}

/** The user, who then stays as it is until the commit. */
export async function holdUser(write: Write, name: string): Promise<UserRecord | undefined> {
  await write.db.run(sql`select id from users where name = ${name} ${write.dialect.forUpdate}`);
  return findUser(write, name);
}

export async function createUser(
  write: Write,
  user: Omit<UserRecord, "id" | "createdAt">,
): Promise<UserRecord | Taken> {
  if (user.identity && (await findUserByIdentity(write, user.identity))) return { taken: "identity" };
  if (await findUser(write, user.name)) return { taken: "name" };
  // Never used again, so that a later user of this name cannot inherit this one's jobs.
  const [id] = await write.dialect.reserveIds(write.db, 1);
  const record = { ...user, id: id as number, createdAt: write.now };
  await write.db.insert(users).values(record);
  return record;
}

/** A change to how the user signs in ends its sessions. With `ifPassword`, a user whose hash is another is not found. */
export async function changeUser(
  write: Write,
  name: string,
  change: UserChange,
  ifPassword?: string,
): Promise<{ before: UserRecord; after: UserRecord } | Taken | undefined> {
  const before = await holdUser(write, name);
  if (!before || (ifPassword !== undefined && before.password !== ifPassword)) return undefined;
  const holder = change.identity && (await findUserByIdentity(write, change.identity));
  if (holder && holder.id !== before.id) return { taken: "identity" };

  const given = Object.entries(change).filter(([, value]) => value !== undefined);
  const after: UserRecord = { ...before, ...Object.fromEntries(given) };
  if (after.role !== "trigger") after.activities = "[]";
  const { id, ...fields } = after;
  await write.db.update(users).set(fields).where(eq(users.id, id));
  if (after.disabled || after.password !== before.password || after.identity !== before.identity)
    await write.db.delete(sessions).where(eq(sessions.userId, id));
  return { before, after };
}

export async function deleteUser({ db }: Write, name: string): Promise<UserRecord | undefined> {
  const [user] = await db.delete(users).where(eq(users.name, name)).returning();
  if (user) await db.delete(sessions).where(eq(sessions.userId, user.id));
  return user;
}
