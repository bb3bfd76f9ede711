/** What a running job saves: its steps, and its plugin's state. Values are JSON. A job that lost its claim saves nothing. */
import { and, eq, isNotNull, sql } from "drizzle-orm";
import type { Session } from "../database.ts";
import { type Fenced, SEALED } from "../records.ts";
import { jobSteps, jobs, pluginState } from "../schema.ts";
import { markUsed } from "../secrets.ts";
import type { Write } from "../write.ts";
import { hold } from "./move.ts";

export async function stillHeld(write: Write, { id, fence }: Fenced): Promise<boolean> {
  return (await hold(write, and(eq(jobs.id, id), eq(jobs.fence, fence), isNotNull(jobs.lease)))).length > 0;
}

export async function getStep({ db }: Session, jobId: number, name: string): Promise<string | undefined> {
  const where = and(eq(jobSteps.jobId, jobId), eq(jobSteps.name, JSON.stringify(name)));
  return (await db.select({ result: jobSteps.result }).from(jobSteps).where(where))[0]?.result;
}

export async function saveStep(write: Write, claim: Fenced, name: string, result: string): Promise<boolean> {
  if (!(await stillHeld(write, claim))) return false;
  if (result.startsWith(SEALED)) await markUsed(write);
  await write.db
    .insert(jobSteps)
    .values({ jobId: claim.id, name: JSON.stringify(name), result })
    .onConflictDoNothing();
  return true;
}

const entry = (plugin: string, key: string) =>
  and(eq(pluginState.plugin, plugin), eq(pluginState.name, JSON.stringify(key)));

export async function getPluginState({ db }: Session, plugin: string, key: string): Promise<string | undefined> {
  return (await db.select({ value: pluginState.value }).from(pluginState).where(entry(plugin, key)))[0]?.value;
}

/** A null value deletes the key. */
export async function setPluginState(
  write: Write,
  claim: Fenced,
  plugin: string,
  key: string,
  value: string | null,
): Promise<boolean> {
  if (!(await stillHeld(write, claim))) return false;
  if (value === null) await write.db.delete(pluginState).where(entry(plugin, key));
  else {
    await write.db
      .insert(pluginState)
      .values({ plugin, name: JSON.stringify(key), value })
      .onConflictDoUpdate({ target: sql`plugin, name`, set: { value } });
  }
  return true;
}
