import { and, type SQL, sql } from "drizzle-orm";
import type { LaneScan, Session } from "../database.ts";

export type Range = Pick<LaneScan, "order" | "limit" | "past">;

/** Some jobs, which an index has in the order of their ids. */
export interface JobSet {
  /** Selects the `id` of the first of them for which `where` holds. That may speak of `jobs.id`. */
  scan(range: Range, where?: SQL): SQL;
  /** The same, but it may take in other jobs too if that spares it reading their rows. */
  sample?(range: Range): SQL;
  /** How many of its first ids can be had for the price of reading so many entries. */
  affords?(entries: number): number;
  /** Whether it has `jobs.id`. */
  has: SQL;
  /** What `has` costs, in look-ups in an index. Absent: one. */
  price?: number;
}

/** In entries of an index. Stretches grow, since most pages are full after the first. */
const STRETCH = { first: 250, growth: 4, most: 16_000 };
/** A set is chosen by a look at this part of a stretch. */
const GLANCE = 1 / 8;

/** Selects from a table or query that has an `id`. */
export function scanIds(from: SQL, { order, limit, past }: Range, where: SQL = sql`true`): SQL {
  const beyond = order === "asc" ? sql`> ${past ?? 0}` : sql`< ${past ?? Number.MAX_SAFE_INTEGER}`;
  return sql`select id from (${from}) as jobs where id ${beyond} and ${where} order by id ${sql.raw(order)} limit ${limit}`;
}

const signOf = (order: Range["order"]): number => (order === "asc" ? 1 : -1);

interface Stretch {
  set: JobSet;
  count: number;
  first: number;
  last: number;
  /** The set has nothing beyond it. */
  final: boolean;
}

async function stretchOf({ db }: Session, set: JobSet, range: Range): Promise<Stretch> {
  const limit = set.affords?.(range.limit) ?? range.limit;
  const ids = (set.sample ?? set.scan)({ ...range, limit });
  const [row] = await db.values<number[]>(sql`select count(*), min(id), max(id) from (${ids}) as stretch`);
  const [count, least, most] = row as [number, number, number];
  const [first, last] = range.order === "asc" ? [least, most] : [most, least];
  return { set, count, first, last, final: count < limit };
}

/** Which set to go along, and the first id that all could have. It gives nothing once any of them has no more. */
async function choose(
  session: Session,
  sets: JobSet[],
  range: Range,
): Promise<(Stretch & { from: number }) | undefined> {
  const sign = signOf(range.order);
  const glances: Stretch[] = [];
  for (const set of sets) {
    const glance = await stretchOf(session, set, range);
    if (glance.count === 0) return undefined;
    glances.push(glance);
  }
  const from = sign * Math.max(...glances.map(({ first }) => sign * first));
  // Going along a set spares asking it about each job.
  const worth = ({ set, last, count, final }: Stretch): number =>
    ((final ? Number.MAX_SAFE_INTEGER : sign * (last - from)) * (set.price ?? 1)) / count;
  return { ...glances.reduce((best, each) => (worth(each) > worth(best) ? each : best)), from };
}

/**
 * Queries for the ids that all the sets have, one for each stretch of ids. Each goes along the set that is thinnest
 * there, and what lies before any set's next job is passed over. So the cost follows the smallest set at worst.
 */
async function* walk(
  session: Session,
  sets: JobSet[],
  { order, past }: Omit<Range, "limit">,
): AsyncGenerator<(limit: number) => SQL> {
  for (let entries = STRETCH.first; ; entries = Math.min(entries * STRETCH.growth, STRETCH.most)) {
    const glance = Math.max(STRETCH.first, entries * GLANCE);
    const chosen = await choose(session, sets, { order, limit: glance, past });
    if (!chosen) return;
    const { set } = chosen;
    const start = chosen.from - signOf(order);
    const { last, final } =
      chosen.final || glance === entries
        ? chosen
        : await stretchOf(session, set, { order, limit: entries, past: start });
    const within = final ? undefined : sql`jobs.id ${sql.raw(order === "asc" ? "<=" : ">=")} ${last}`;
    const where = and(within, ...sets.filter((other) => other !== set).map(({ has }) => has));
    yield (limit) => set.scan({ order, limit, past: start }, where);
    if (final) return;
    past = last;
  }
}

/** The first ids that all the sets have. */
export async function intersect(session: Session, sets: JobSet[], range: Range): Promise<number[]> {
  const found: number[] = [];
  for await (const stretch of walk(session, sets, range)) {
    for (const [id] of await session.db.values<[number]>(stretch(range.limit - found.length))) found.push(id);
    if (found.length === range.limit) break;
  }
  return found;
}

export async function countCommon(session: Session, sets: JobSet[]): Promise<number> {
  let count = 0;
  for await (const stretch of walk(session, sets, { order: "asc" })) {
    const ids = stretch(Number.MAX_SAFE_INTEGER);
    count += (await session.db.values<[number]>(sql`select count(*) from (${ids}) as found`))[0]?.[0] ?? 0;
  }
  return count;
}
