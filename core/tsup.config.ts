import { defineConfig } from "tsup";
import root from "../package.json" with { type: "json" };

export default defineConfig({
  // One entry for each process and thread. They find each other by these names, side by side in dist/.
  entry: {
    cli: "src/cli/main.ts",
    library: "src/library.ts",
    runner: "src/runner/main.ts",
    "job-thread": "src/job-thread.ts",
    "sqlite-process": "../plugins/sql/sqlite-process.ts",
    "files-thread": "src/features/files/disk/tasks.ts",
    "store-thread": "src/store-thread.ts",
    "dump-process": "src/store/dump/process-main.ts",
  },
  tsconfig: "../tsconfig.json",
  format: "esm",
  target: "node20",
  clean: true,
  // Deno resolves built-in modules only by their `node:` names.
  removeNodeProtocol: false,
  // The root package is the one that users install, so it declares what the built files import.
  external: Object.keys(root.dependencies),
  noExternal: [/^@millrace\//],
});
