import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const sdk = fileURLToPath(new URL("sdk/src", import.meta.url));
const alias = [
  { find: /^@millrace\/sdk$/, replacement: `${sdk}/index.ts` },
  { find: /^@millrace\/sdk\/(.+)$/, replacement: `${sdk}/$1.ts` },
];

const project = (name: string, include: string, env = {}, testTimeout = 60_000) => ({
  resolve: { alias },
  test: { name, include: [include], env, testTimeout, hookTimeout: testTimeout },
});

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      project("unit", "{core,sdk,plugins,web}/**/*.test.ts"),
      project("node", "test/e2e/**/*.test.ts", { TEST_RUNTIME: "node" }),
      project("deno", "test/e2e/**/*.test.ts", { TEST_RUNTIME: "deno" }),
      project("browser", "test/browser/*.test.ts"),
      project("package", "test/package/*.test.ts", {}, 600_000),
    ],
  },
});
