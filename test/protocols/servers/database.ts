import pg from "pg";
import { startPostgres } from "../../support/postgres-server.js";

let tables = 0;

/** PostgreSQL, with the `kill` and `start` of the other servers. */
export async function startDatabase() {
  const server = await startPostgres();
  async function session() {
    const client = new pg.Client(server.url).on("error", () => {});
    await client.connect();
    return client;
  }
  async function sql(text, values = []) {
    const client = await session();
    return (await client.query(text, values).finally(() => client.end())).rows;
  }
  return {
    ...server,
    kill: () => server.stop("SIGQUIT"),
    session,
    sql,
    /** The channel's options for a new, empty table. */
    async newTable(columns = "id bigserial primary key, text text") {
      const table = `t${++tables}`;
      await sql(`create table ${table} (${columns})`);
      return { url: server.url, table };
    },
  };
}
