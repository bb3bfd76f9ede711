/** The store sees secrets only as ciphertext, which starts with SEALED. No JSON text does. */

import { and, eq, gt, like, sql } from "drizzle-orm";
import type { Drizzle, Session } from "./database.ts";
import { insertion } from "./insertion.ts";
import { SEALED } from "./records.ts";
import { jobSecrets, jobSteps, keyring, pluginState, secrets } from "./schema.ts";
import type { Write } from "./write.ts";

export type KeyringRecord = typeof keyring.$inferSelect;
export type SecretRecord = typeof secrets.$inferSelect;

export async function getKeyring({ db }: Pick<Session, "db">): Promise<KeyringRecord | undefined> {
  return (await db.select().from(keyring))[0];
}

/** False unless it is the first, or follows the version that is there. */
export async function saveKeyring(write: Write, next: Omit<KeyringRecord, "id" | "used">): Promise<boolean> {
  const { changed } = await write.db
    .insert(keyring)
    .values({ id: 1, used: 0, ...next })
    .onConflictDoUpdate({ target: sql`id`, set: next, setWhere: eq(keyring.version, next.version - 1) });
  if (changed > 0) write.notify({ type: "changed", what: "keyring" });
  return changed > 0;
}

export async function markUsed({ db }: Write): Promise<void> {
  await db.update(keyring).set({ used: 1 }).where(eq(keyring.used, 0));
}

export async function getSecret({ db }: Session, name: string): Promise<SecretRecord | undefined> {
  return (await db.select().from(secrets).where(eq(secrets.name, name)))[0];
}

/** By name. */
export function listSecrets({ db }: Session, limit: number, after = ""): Promise<SecretRecord[]> {
  return db.select().from(secrets).where(gt(secrets.name, after)).orderBy(secrets.name).limit(limit);
}

export async function saveSecret(write: Write, name: string, sealed: string): Promise<SecretRecord> {
  await markUsed(write);
  const [saved] = await write.db
    .insert(secrets)
    .values({ name, sealed, createdAt: write.now, updatedAt: write.now })
    .onConflictDoUpdate({ target: sql`name`, set: { sealed, updatedAt: write.now } })
    .returning();
  write.notify({ type: "secret", name });
  return saved as SecretRecord;
}

/** Does nothing if the secret has been changed meanwhile. */
export async function resealSecret({ db }: Write, name: string, before: string, sealed: string): Promise<void> {
  await db
    .update(secrets)
    .set({ sealed })
    .where(and(eq(secrets.name, name), eq(secrets.sealed, before)));
}

export async function deleteSecret({ db }: Write, name: string): Promise<SecretRecord | undefined> {
  return (await db.delete(secrets).where(eq(secrets.name, name)).returning())[0];
}

export async function getJobSecrets({ db }: Session, id: number): Promise<string | undefined> {
  return (await db.select().from(jobSecrets).where(eq(jobSecrets.jobId, id)))[0]?.sealed;
}

export async function addJobSecrets(write: Write, rows: [id: number, sealed: string][]): Promise<void> {
  await markUsed(write);
  await write.db.run(insertion(write, "job_secrets", { job_id: "integer", sealed: "text" }, rows));
}

/** Removes the keys and all that was encrypted with them. */
export async function dropSecrets(db: Drizzle): Promise<void> {
  for (const table of [keyring, secrets, jobSecrets]) await db.delete(table);
  await db.delete(jobSteps).where(like(jobSteps.result, `${SEALED}%`));
  await db.delete(pluginState).where(like(pluginState.value, `${SEALED}%`));
}
