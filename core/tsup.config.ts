import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { defineConfig } from "tsup";
import root from "../package.json" with { type: "json" };
import { notices } from "../scripts/notices.js";
import core from "./package.json" with { type: "json" };

/** One for each process and thread. They find each other by these names, side by side in dist/. */
const programs = {
  cli: "src/cli/main.ts",
  library: "src/library.ts",
  runner: "src/runner/main.ts",
  "job-thread": "src/job-thread.ts",
  "sqlite-process": "../plugins/sql/sqlite-process.ts",
  "files-thread": "src/features/files/disk/tasks.ts",
  "store-thread": "src/store-thread.ts",
  "dump-process": "src/store/dump/process-main.ts",
};

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

export default defineConfig({
  entry: Object.fromEntries(
    Object.entries(programs).flatMap(([name, source]) => [
      [name, "src/launch/launcher.ts"],
      [`${name}.bundle`, source],
    ]),
  ),
  tsconfig: "../tsconfig.json",
  // Only a script's compiled code can be kept between runs. What is imported with `import()` still runs on first use.
  format: "cjs",
  target: "node20",
  clean: true,
  // Deno resolves built-in modules only by their `node:` names.
  removeNodeProtocol: false,
  // What a start needs is compiled in, and listed in this folder's package.json. The root's lists what is installed.
  external: Object.keys(root.dependencies),
  noExternal: [
    ...Object.keys(core.dependencies).map((name) => new RegExp(`^${name}(/|$)`)),
    "nodemailer/lib/addressparser",
  ],
  define: { "import.meta.url": "fileUrl" },
  banner: { js: `"use strict"; const fileUrl = require("node:url").pathToFileURL(__filename).href;` },
  esbuildOptions(options) {
    options.supported = { "dynamic-import": false };
    options.legalComments = "none";
    options.logOverride = { "commonjs-variable-in-esm": "silent" };
  },
  esbuildPlugins: [notices("dist/THIRD-PARTY-NOTICES.txt")],
  // One such character, in a comment or a pattern, and V8 holds the whole file at two bytes for each.
  plugins: [{ name: "ascii", renderChunk: (code) => ({ code: code.replace(/[\x80-\uffff]/g, escaped) }) }],
  async onSuccess() {
    const { describeBundled } = createRequire(resolve("dist/_"))("./job-thread.bundle.cjs");
    writeFileSync("dist/bundled-plugins.json", await describeBundled());
  },
});
