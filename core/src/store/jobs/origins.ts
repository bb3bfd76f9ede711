import type { Origin } from "@millrace/sdk/api";
import { sql } from "drizzle-orm";
import type { Write } from "../write.ts";
import { type JobSet, scanIds } from "./intersect.ts";

const ORIGINS = ["run", "rule", "profile", "service", "flow"] as const;

/** The parts of an origin that jobs can be found by. */
export const searchable = (origin: Origin): [kind: string, name: string][] =>
  ORIGINS.flatMap((kind) => (origin[kind] === undefined ? [] : [[kind, origin[kind]] as [string, string]]));

export async function addOrigins({ db, dialect }: Write, added: { id: number; origin: Origin }[]): Promise<void> {
  const rows = added.flatMap(({ id, origin }) => searchable(origin).map((part) => [...part, id]));
  if (rows.length === 0) return;
  const given = dialect.given({ kind: "text", name: "text", job_id: "integer" }, rows);
  await db.run(sql`insert into job_origins (kind, name, job_id) select * from ${given}`);
}

/** The jobs of each part of an origin. */
export const originSets = (origin: Origin): JobSet[] =>
  searchable(origin).map(([kind, name]) => {
    const ids = sql`select job_id as id from job_origins where kind = ${kind} and name = ${name}`;
    // As `exists`, PostgreSQL might read the whole set to join with it.
    const has = sql`(${ids} and job_id = jobs.id) is not null`;
    return { scan: (range, where) => scanIds(ids, range, where), has };
  });
