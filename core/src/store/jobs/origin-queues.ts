/** Where the jobs of each origin and owner can be. A list then need not search two large sets that share no job. */

import type { Origin } from "@millrace/sdk/api";
import { sql } from "drizzle-orm";
import type { Dialect, Session } from "../database.ts";
import { insertion } from "../insertion.ts";
import type { Kind } from "../records.ts";
import type { Write } from "../write.ts";
import { searchable } from "./origins.ts";

type Work = Pick<Kind, "queue" | "activity">;
type Sourced = Work & { owner?: string; terms?: { origin?: Origin } };

const COLUMNS = { kind: "text", name: "text", queue: "text", activity: "text" } as const;

/** A database that has failed over may have lost a row that was seen in it. */
const TRUSTED_FOR = 10_000;

/** For each open database, the rows that are known to be committed, so that most commits write none. */
const memories = new WeakMap<Dialect, { since: number; rows: Set<string> }>();
/** What these transactions find may be their own, and be rolled back. */
const inserting = new WeakSet<Write>();

function knownRows({ dialect, now }: Write): Set<string> {
  let memory = memories.get(dialect);
  if (!memory || Math.abs(now - memory.since) > TRUSTED_FOR) memory = { since: now, rows: new Set() };
  memories.set(dialect, memory);
  return memory.rows;
}

/** Runs are left out: they are too many to be remembered for ever. */
function sourcesOf(origin: Origin | undefined, owner: string | undefined): [kind: string, name: string][] {
  const sources = origin ? searchable(origin).filter(([kind]) => kind !== "run") : [];
  return owner === undefined ? sources : [...sources, ["owner", owner]];
}

export async function noteQueues(write: Write, calls: Sourced[][]): Promise<void> {
  const known = knownRows(write);
  const rows = new Map<string, string[]>();
  for (const jobs of calls)
    for (const { queue, activity, owner, terms } of jobs) {
      if (owner === undefined && !terms?.origin) continue;
      for (const [kind, name] of sourcesOf(terms?.origin, owner)) {
        const key = `${kind} ${name} ${queue} ${activity}`;
        if (!known.has(key)) rows.set(key, [kind, name, queue, activity]);
      }
    }
  if (rows.size === 0) return;

  const insert = insertion(write, "origin_queues", COLUMNS, [...rows.values()]);
  const { changed } = await write.db.run(sql`${insert} where true on conflict do nothing`);
  if (changed > 0) inserting.add(write);
  if (!inserting.has(write)) for (const key of rows.keys()) known.add(key);
}

/** Those of the lanes in which jobs of this origin and owner can be. */
export async function openTo<Some extends Work>(
  { db }: Session,
  filter: Origin & { owner?: string },
  lanes: Some[],
): Promise<Some[]> {
  let open = lanes;
  for (const [kind, name] of sourcesOf(filter, filter.owner)) {
    const rows = await db.values<string[]>(
      sql`select queue, activity from origin_queues where kind = ${kind} and name = ${name}`,
    );
    const used = new Set(rows.map((row) => row.join(" ")));
    open = open.filter(({ queue, activity }) => used.has(`${queue} ${activity}`));
  }
  return open;
}
