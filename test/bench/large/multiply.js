import Libsql from "libsql";
import pg from "pg";

/** Less than the default `keep`, so that nothing expires. */
const HISTORY_SPANS = 6 * 24 * 3_600_000;
const INSTANTS = ["created_at", "run_at", "started_at", "ended_at"];
/** The cycles of services are left as they are. */
const FINISHED = "queue <> 'system' and stage in ('succeeded', 'broken', 'cancelled')";
const WAITING = "queue <> 'system' and stage = 'ready'";
const COPIES_A_STATEMENT = 50;

export function openFile(file) {
  const db = new Libsql(file);
  db.exec("pragma journal_mode = off; pragma synchronous = off; pragma cache_size = -500000");
  return {
    run: (sql) => db.exec(sql),
    rows: (sql) => db.prepare(sql).all(),
    reserveIds: (last) => db.exec(`update id_counter set last_id = ${last}`),
    close: () => db.close(),
  };
}

export async function openServer(url) {
  const client = new pg.Client(url);
  await client.connect();
  await client.query("set search_path = millrace; set synchronous_commit = off");
  return {
    run: (sql) => client.query(sql),
    rows: async (sql) => (await client.query(sql)).rows,
    reserveIds: (last) => client.query(`select setval('ids', ${last})`),
    // Autovacuum would have been there while such a history grew.
    close: () => client.query("vacuum analyze").then(() => client.end()),
  };
}

/** Copies some jobs, with their origins and attempts, to the ids past `last`. Gives the last id that it has used. */
async function copy(db, which, copies, { last, age }) {
  await db.run(
    `create temporary table chosen as select id, row_number() over (order by id) as turn from jobs where ${which}`,
  );
  const size = Number((await db.rows("select count(*) as size from chosen"))[0].size);
  for (const [table, id] of Object.entries({ jobs: "id", job_origins: "job_id", attempts: "job_id" })) {
    await db.run(`
      create temporary table sample as
      select ${table}.*, chosen.turn as sample_turn from chosen join ${table} on ${table}.${id} = chosen.id order by chosen.id`);
    const [row] = await db.rows("select * from sample limit 1");
    const columns = Object.keys(row ?? {}).filter((column) => column !== "sample_turn");
    const values = columns.map((column) => {
      if (column === id) return `${last} + copy * ${size} + sample_turn`;
      return INSTANTS.includes(column) ? `${column} - (${copies} - copy) * ${Math.floor(age / (copies + 1))}` : column;
    });
    for (let from = 0; row && from < copies; from += COPIES_A_STATEMENT) {
      const numbers = Array.from({ length: Math.min(COPIES_A_STATEMENT, copies - from) }, (_, at) => from + at);
      const each = numbers.map((number) => `select cast(${number} as bigint) as copy`).join(" union all ");
      await db.run(`insert into ${table} (${columns}) select ${values} from (${each}) as copies cross join sample`);
      // A signal, or the trial's time limit, gets its turn.
      await new Promise(setImmediate);
    }
    await db.run("drop table sample");
  }
  await db.run(`drop table chosen; update job_counts set jobs = jobs * ${copies + 1} where ${which}`);
  return last + copies * size;
}

/** Makes the store of a stopped node hold so many times its finished jobs, and so many times its waiting ones. */
export async function multiply(db, times) {
  const newest = Number((await db.rows("select max(id) as id from jobs"))[0].id);
  const last = await copy(db, FINISHED, times.finished - 1, { last: newest, age: HISTORY_SPANS });
  await db.reserveIds(await copy(db, WAITING, times.waiting - 1, { last, age: 0 }));
  await db.close();
}
