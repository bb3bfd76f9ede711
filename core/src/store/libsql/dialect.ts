import { type SQL, sql } from "drizzle-orm";
import type { Dialect, LaneScan } from "../database.ts";
import { laneCells } from "../database.ts";
import { given } from "./given.ts";
import { TEXT_INDEX, textIndex } from "./text-index.ts";

function scan({ lanes, order, limit, past, where }: LaneScan): SQL {
  const direction = sql.raw(order);
  const head = ([stage, queue, activity, context, priority, place]: unknown[]): SQL => sql`
    select id from jobs indexed by jobs_lane
    where stage = ${stage} and queue = ${queue} and activity = ${activity} and context = ${context}
      and place = ${place} and priority = ${priority}
      and id ${sql.raw(order === "asc" ? ">" : "<")} ${past ?? (order === "asc" ? 0 : Number.MAX_SAFE_INTEGER)}
      and ${where ?? sql`true`}
    order by id ${direction} limit ${limit}`;

  const rows = lanes.map(laneCells);
  if (rows[0] && rows.length === 1) return head(rows[0]);
  const each = given({ s: "text", q: "text", a: "text", c: "text", p: "integer", w: "text" }, rows);
  return sql`
    select found.id from ${each} cross join jobs as found
    where found.id in (${head([sql`given.s`, sql`given.q`, sql`given.a`, sql`given.c`, sql`given.p`, sql`given.w`])})
    order by found.id ${direction} limit ${limit}`;
}

const among: Dialect["among"] = (column, ids) =>
  sql`${column} in (${Array.isArray(ids) ? sql`select value from json_each(${JSON.stringify(ids)})` : ids})`;

export const libsqlDialect: Omit<Dialect, "reserveIds"> = {
  ddl: {
    identity: "integer primary key",
    ownId: "integer primary key",
    key: "text",
    bytes: "blob",
    prelude: ["create table id_counter as select 0 as last_id"],
    routines: [],
    textIndex: TEXT_INDEX,
  },
  textIndex: textIndex(given),
  shard: 0,
  forUpdate: sql``,
  skipLocked: sql``,
  given,
  among,
  toHex: (bytes) => sql`hex(${bytes})`,
  fromHex: (text) => sql`unhex(${text})`,
  pack: (values) => sql`json_array(${values})`,
  packAll: (values) => sql`json_group_array(json_array(${values}))`,
  scan,
  // Far quicker than `returning`, which copies each row twice and hands it over on its own.
  async claimRows(db, ids, set, columns) {
    const lists = ["id", "fence + 1", ...columns].map((column) => `json_group_array(${column})`);
    const [texts = []] = await db.values<string[]>(sql`select ${sql.raw(lists.join())} from jobs where id in (${ids})`);
    const claimed: unknown[][] = texts.map((text) => JSON.parse(text));
    const found = claimed[0] as number[];
    const [first] = found;
    if (first === undefined) return claimed;
    const unbroken = found.every((id, at) => id === first + at);
    const these = unbroken ? sql`id between ${first} and ${first + found.length - 1}` : among(sql`id`, found);
    // `or fail` spares the journal that would undo this one statement. An error undoes the whole transaction anyway.
    await db.run(sql`update or fail jobs set ${set}, fence = fence + 1 where ${these}`);
    return claimed;
  },
  async addKeys(db, keys, now) {
    const rows = keys.map(([, ...key]) => key);
    await db.run(sql`
      insert into idempotency_keys (activity, name, input_hash, job_id, created_at)
      select *, ${now} from ${given({ activity: "text", name: "text", input_hash: "text", job_id: "integer" }, rows)}`);
    return null;
  },
  // There is one writer, and no other node.
  exclude: async () => {},
  broadcast: async () => {},
};
