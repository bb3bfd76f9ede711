import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const sdk = fileURLToPath(new URL("sdk/src", import.meta.url));
const alias = [
  { find: /^@millrace\/sdk$/, replacement: `${sdk}/index.ts` },
  { find: /^@millrace\/sdk\/(.+)$/, replacement: `${sdk}/$1.ts` },
];

const project = (name: string, include: string, { testTimeout = 60_000, ...options } = {}) => ({
  resolve: { alias },
  test: { name, include: [include], testTimeout, hookTimeout: testTimeout, ...options },
});

const E2E = "test/e2e/**/*.test.ts";
/** Of what only a node on libSQL has, such as a key file of its own. */
const ONLY_EMBEDDED = "**/*.embedded.test.ts";
const globalSetup = "test/support/shared-postgres.ts";

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      project("unit", "{core,sdk,plugins,web,test/manual}/**/*.test.ts"),
      project("fuzz", "test/fuzz/*.test.ts"),
      project("conformance", "test/conformance/*.test.ts"),
      project("store", "test/store/*.test.ts", { globalSetup }),
      project("node", E2E, { env: { TEST_RUNTIME: "node" } }),
      project("deno", E2E, { env: { TEST_RUNTIME: "deno" } }),
      project("postgres", E2E, { env: { TEST_DATABASE: "postgres" }, globalSetup, exclude: [ONLY_EMBEDDED] }),
      project("cluster", "test/cluster/*.test.ts", {
        env: { TEST_DATABASE: "postgres" },
        globalSetup,
        testTimeout: 300_000,
      }),
      project("disk", "test/disk/*.test.ts", { testTimeout: 180_000 }),
      project("protocols", "test/protocols/*.test.ts"),
      project("proxy", "test/proxy/*.test.ts"),
      project("browser", "test/browser/*.test.ts"),
      project("package", "test/package/*.test.ts", { testTimeout: 600_000 }),
    ],
  },
});
