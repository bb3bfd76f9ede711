import { startPostgres } from "./postgres-server.js";

/**
 * This server never crashes, so it need not guard against that. Autovacuum would visit each of some hundred databases
 * every minute, long after their tests have ended.
 */
const SETTINGS = { fsync: "off", full_page_writes: "off", wal_level: "minimal", max_wal_senders: 0, autovacuum: "off" };

/** One server for all the tests of a project. A test that stops its server starts one of its own. */
export default async function setUp(project) {
  const server = await startPostgres(SETTINGS);
  project.provide("postgresUrl", server.url);
  return server.remove;
}
