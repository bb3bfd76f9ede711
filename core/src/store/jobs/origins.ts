import type { Origin } from "@millrace/sdk/api";
import { type SQL, sql } from "drizzle-orm";
import type { LaneScan } from "../database.ts";
import type { Write } from "../write.ts";

/** The narrowest first, since a scan goes by the first that it is given. */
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

/** Selects the first ids of the jobs that have all these parts of an origin. Its cost follows the jobs of the first. */
export function scanOrigin(
  [first, ...others]: [string, string][],
  { order, limit, past, where }: Omit<LaneScan, "lanes">,
): SQL {
  const [kind, name] = first as [string, string];
  const also = others.map(
    ([kind, name]) =>
      sql`and exists (select 1 from job_origins where kind = ${kind} and name = ${name} and job_id = own.job_id)`,
  );
  const beyond = order === "asc" ? sql`> ${past ?? 0}` : sql`< ${past ?? Number.MAX_SAFE_INTEGER}`;
  // A subquery, since a join could make the planner begin with the jobs.
  return sql`
    select job_id from job_origins as own
    where kind = ${kind} and name = ${name} and job_id ${beyond} ${sql.join(also, sql` `)}
      and ${where ? sql`(select ${where} from jobs where id = own.job_id)` : sql`true`}
    order by job_id ${sql.raw(order)} limit ${limit}`;
}
