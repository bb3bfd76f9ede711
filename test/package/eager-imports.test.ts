import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { checkout } from "../support/runtime.ts";

/** The packages that a file loads before it runs, which every idle node pays for in memory and at each start. */
async function loadedAtOnce(entry) {
  const options = { bundle: true, write: false, metafile: true, platform: "node", format: "esm", packages: "external" };
  const alias = { "@millrace/plugins": "./plugins/index.ts" };
  const { metafile } = await build({
    ...options,
    alias,
    entryPoints: [join(checkout, entry)],
    absWorkingDir: checkout,
  });
  const [files, packages] = [new Set([entry]), new Set()];
  for (const file of files) {
    for (const { path, kind, external } of metafile.inputs[file].imports) {
      if (kind !== "import-statement" || path.startsWith("node:")) continue;
      if (external) packages.add(/^(@[^/]+\/)?[^/]+/.exec(path)[0]);
      else files.add(path);
    }
  }
  return [...packages].sort();
}

test.each([
  ["core/src/start.ts", "@date-fns/tz @hono/node-server ajv fastest-levenshtein hono mitt nodemailer pino zod"],
  ["core/src/store-thread.ts", "@libsql/client drizzle-orm libsql"],
  ["core/src/job-thread.ts", "nodemailer zod"],
])("%s loads no more than it must", async (entry, packages) => {
  expect((await loadedAtOnce(entry)).join(" ")).toBe(packages);
});
