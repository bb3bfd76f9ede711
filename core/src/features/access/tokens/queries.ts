import { desc, eq, lt } from "drizzle-orm";
import type { Session } from "../../../store/database.ts";
import type { Write } from "../../../store/write.ts";
import { tokens } from "../schema.ts";

export type TokenRecord = typeof tokens.$inferSelect;

export async function findToken({ db }: Session, hash: string): Promise<TokenRecord | undefined> {
  return (await db.select().from(tokens).where(eq(tokens.hash, hash)))[0];
}

export function listTokens({ db }: Session, limit: number, before = Number.MAX_SAFE_INTEGER): Promise<TokenRecord[]> {
  return db.select().from(tokens).where(lt(tokens.id, before)).orderBy(desc(tokens.id)).limit(limit);
}

export async function createToken(write: Write, token: Omit<TokenRecord, "id" | "createdAt">): Promise<TokenRecord> {
  // Never used again, so that a later token cannot inherit this one's jobs.
  const [id] = await write.dialect.reserveIds(write.db, 1);
  const record = { ...token, id: id as number, createdAt: write.now };
  await write.db.insert(tokens).values(record);
  return record;
}

export async function replaceTokenHash(write: Write, id: number, hash: string): Promise<TokenRecord | undefined> {
  write.notify({ type: "changed", what: "tokens" });
  return (await write.db.update(tokens).set({ hash }).where(eq(tokens.id, id)).returning())[0];
}

export async function deleteToken(write: Write, id: number): Promise<TokenRecord | undefined> {
  write.notify({ type: "changed", what: "tokens" });
  return (await write.db.delete(tokens).where(eq(tokens.id, id)).returning())[0];
}
