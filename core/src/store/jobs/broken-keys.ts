import { definitionVersions } from "../definitions.ts";
import { jobs } from "../schema.ts";
import type { Write } from "../write.ts";
import { idsOf, type Standing } from "./move.ts";

const holdsKey = (json: string | null | undefined): boolean | undefined => JSON.parse(json ?? "{}").holdLockKey?.broken;

/** Of jobs that the store itself breaks, those whose `holdLockKey`, their own or else their queue's, gives up their key. */
export async function givingUpKeys(write: Write, breaking: Standing[]): Promise<Set<number>> {
  const keyed = breaking.filter(({ lockKey }) => lockKey !== null);
  const givingUp = new Set<number>();
  if (keyed.length === 0) return givingUp;
  const rows = await write.db
    .select({ id: jobs.id, queue: jobs.queue, terms: jobs.terms })
    .from(jobs)
    .where(write.dialect.among(jobs.id, idsOf(keyed)));
  for (const { id, queue, terms } of rows) {
    const [definition] = await definitionVersions(write, { kind: "queue", name: queue }, 1);
    if ((holdsKey(terms) ?? holdsKey(definition?.spec)) === false) givingUp.add(id);
  }
  return givingUp;
}
