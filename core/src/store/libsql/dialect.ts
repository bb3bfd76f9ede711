import { type SQL, sql } from "drizzle-orm";
import type { Cell, Columns, Dialect, LaneScan } from "../database.ts";
import { laneCells } from "../database.ts";
import { TEXT_INDEX, textIndex } from "./text-index.ts";

/** Inserts and updates go five times as fast through one JSON parameter as through a parameter for each value. */
function given(columns: Columns, rows: Cell[][]): SQL {
  const first = rows[0] ?? [];
  const varying: number[] = [];
  const selected = Object.keys(columns).map((name, index) => {
    // Picking a value out of JSON costs more than storing it, so a column that is the same throughout is bound once.
    if (rows.every((row) => row[index] === first[index])) return sql`${first[index] ?? null} as ${sql.raw(name)}`;
    return sql.raw(`value ->> ${varying.push(index) - 1} as ${name}`);
  });
  const json = JSON.stringify(rows.map((row) => varying.map((index) => row[index])));
  return sql`(select ${sql.join(selected, sql`, `)} from json_each(${json})) as given`;
}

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
  // A third quicker than `returning`, which copies each row twice and hands it over on its own.
  async claimRows(db, ids, set, columns) {
    const [all] = await db.values<[string]>(
      sql`select json_group_array(json_array(id, fence + 1, ${columns})) from jobs where id in (${ids})`,
    );
    const rows = JSON.parse((all as [string])[0]) as [number][];
    if (rows.length > 0)
      await db.run(
        sql`update jobs set ${set}, fence = fence + 1 where ${among(
          sql`id`,
          rows.map(([id]) => id),
        )}`,
      );
    return rows;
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
