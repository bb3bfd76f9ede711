import { fileURLToPath } from "node:url";

/** pg-boss on a PostgreSQL with its default durability, and a worker in a process of its own. */
export async function startPgBoss(scope) {
  const { PgBoss } = await import("pg-boss");
  const url = await scope.postgres();
  const boss = new PgBoss({ connectionString: url, supervise: false, schedule: false });
  await boss.start();
  scope.deferAsync(() => boss.stop({ graceful: false }));
  await boss.createQueue("bench", { notify: true });
  const program = fileURLToPath(new URL("../programs/pg-boss-worker.js", import.meta.url));
  const worker = await scope.start(process.execPath, [program, url], /ready\n/);
  const rowsOf = async (sql) => (await boss.getDb().executeSql(sql)).rows;

  let added = 0;
  return {
    resume: () => worker.child.kill("SIGUSR2"),
    // Without statistics its claims sort the whole backlog.
    prepare: () => rowsOf("analyze pgboss.job"),
    async addBatch(inputs) {
      await boss.insert(
        "bench",
        inputs.map((data) => ({ data })),
      );
      added += inputs.length;
    },
    stored: async () => (await rowsOf("select count(*)::int as jobs from pgboss.job where name = 'bench'"))[0].jobs,
    /** Counting its rows again and again would slow it, so the whole count is taken only when none is waiting. */
    async counts() {
      const [oldest] = await rowsOf(
        "select 1 from pgboss.job where name = 'bench' and state < 'active' and not blocked limit 1",
      );
      if (oldest) return { all: added, succeeded: 0, failed: 0 };
      const [counts] = await rowsOf(`
        select count(*)::int as "all", count(*) filter (where state = 'completed')::int as succeeded,
          count(*) filter (where state = 'failed')::int as failed
        from pgboss.job where name = 'bench'`);
      return counts;
    },
  };
}
