import type { Origin } from "@millrace/sdk/api";
import { sql } from "drizzle-orm";
import { insertion } from "../insertion.ts";
import type { Write } from "../write.ts";
import { type JobSet, scanIds } from "./intersect.ts";

const ORIGINS = ["run", "rule", "profile", "service", "flow"] as const;

/** The parts of an origin that jobs can be found by. */
export const searchable = (origin: Origin): [kind: string, name: string][] =>
  ORIGINS.flatMap((kind) => (origin[kind] === undefined ? [] : [[kind, origin[kind]] as [string, string]]));

export async function addOrigins(write: Write, added: { id: number; origin: Origin }[]): Promise<void> {
  const rows = added.flatMap(({ id, origin }) => searchable(origin).map((part) => [...part, id]));
  if (rows.length === 0) return;
  await write.db.run(insertion(write, "job_origins", { kind: "text", name: "text", job_id: "integer" }, rows));
}

/** The jobs of each part of an origin. */
export const originSets = (origin: Origin): JobSet[] =>
  searchable(origin).map(([kind, name]) => {
    const ids = sql`select job_id as id from job_origins where kind = ${kind} and name = ${name}`;
    // As `exists`, PostgreSQL might read the whole set to join with it.
    const has = sql`(${ids} and job_id = jobs.id) is not null`;
    return { scan: (range, where) => scanIds(ids, range, where), has };
  });
