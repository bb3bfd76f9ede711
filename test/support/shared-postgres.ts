import { startPostgres } from "./postgres-server.js";

/** One server for all the tests of a project. A test that stops its server starts one of its own. */
export default async function setUp(project) {
  const server = await startPostgres();
  project.provide("postgresUrl", server.url);
  return server.remove;
}
