import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

const sdk = fileURLToPath(new URL("sdk/src", import.meta.url));
const alias = [
  { find: /^@millrace\/sdk$/, replacement: `${sdk}/index.ts` },
  { find: /^@millrace\/sdk\/(.+)$/, replacement: `${sdk}/$1.ts` },
];

/** A worker runs file after file, since a new one costs more than most files do. So a file leaves no state behind. */
const project = (name: string, include: string | string[], { testTimeout = 120_000, ...options } = {}) => ({
  resolve: { alias },
  test: { name, include: [include].flat(), testTimeout, hookTimeout: testTimeout, isolate: false, ...options },
});

const globalSetup = "test/support/shared-postgres.ts";
const onPostgres = { env: { TEST_DATABASE: "postgres" }, globalSetup };

const E2E = "test/e2e/**/*.test.ts";
/** Of what only a node on libSQL has, such as a key file of its own. */
const ONLY_EMBEDDED = "test/e2e/**/*.embedded.test.ts";
const e2e = (...names) => `test/e2e/{${names.join()}}.test.ts`;

/** One file for each main part of the built product. */
const CROSS_SECTION = e2e(
  "api/jobs,access/tokens,rules/restarts,flows/steps,profiles/hooks,plugins/job,services/housekeeping",
);
/** Where a runtime meets a database's driver: starting, the path of a job, blobs, text search and stopping. */
const DRIVERS = e2e("api/start,api/jobs,profiles/backups,runner/shutdown");

/** `node` takes every end-to-end file. These are for Deno with PostgreSQL, and for the two mixed pairs. */
const SCOPES = {
  usual: {
    opposite: [CROSS_SECTION, DRIVERS, e2e("files/sets,secrets/fields,alerts/alerts,runner/stopping")],
    mixed: e2e("api/start,api/jobs"),
  },
  ci: { opposite: E2E, mixed: [DRIVERS, ONLY_EMBEDDED] },
  all: { opposite: E2E, mixed: E2E },
};
const { opposite, mixed } = SCOPES[process.env.TEST_SCOPE] ?? SCOPES.usual;

const besideTheSource = [
  project("unit", "{core,sdk,plugins,test/manual}/**/*.test.ts"),
  // The page's modules keep the language and the time zone that they find when they load.
  project("web", "web/**/*.test.ts", { isolate: true }),
];

/** In the order in which they start. Long files come early, so that the run does not end waiting for one. */
const whole = [
  project("package", "test/package/*.test.ts", { testTimeout: 600_000 }),
  project("cluster", "test/cluster/*.test.ts", { ...onPostgres, testTimeout: 300_000 }),
  project("disk", "test/disk/*.test.ts", { testTimeout: 180_000 }),
  project("examples", "test/{examples,releases}/*.test.ts", { globalSetup, testTimeout: 180_000 }),
  project("browser", "test/browser/*.test.ts"),
  project("node", E2E),
  project("deno-postgres", opposite, {
    env: { TEST_RUNTIME: "deno", TEST_DATABASE: "postgres" },
    globalSetup,
    exclude: [ONLY_EMBEDDED],
  }),
  project("deno", mixed, { env: { TEST_RUNTIME: "deno" } }),
  project("postgres", mixed, { ...onPostgres, exclude: [ONLY_EMBEDDED] }),
  project("protocols", "test/protocols/*.test.ts"),
  project("proxy", "test/proxy/*.test.ts"),
  project("store", "test/store/*.test.ts", { globalSetup }),
  project("fuzz", "test/fuzz/*.test.ts"),
  project("conformance", "test/conformance/*.test.ts"),
  ...besideTheSource,
];

const projects = process.env.TEST_SCOPE === "quick" ? [project("node", CROSS_SECTION), ...besideTheSource] : whole;

class InListedOrder extends BaseSequencer {
  async sort(files) {
    const place = (file) => projects.findIndex(({ test }) => test.name === file.project.name);
    return (await super.sort(files)).sort((a, b) => place(a) - place(b));
  }
}

export default defineConfig({
  test: {
    // Tests wait about half of their time: for leases, timeouts and the disk.
    maxWorkers: Math.min(2 * availableParallelism(), 8),
    sequence: { sequencer: InListedOrder },
    projects,
  },
});
