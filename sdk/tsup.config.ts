import { defineConfig } from "tsup";

export default defineConfig({
  entry: [
    "src/index.ts",
    "src/api.ts",
    "src/client.ts",
    "src/duration.ts",
    "src/folder.ts",
    "src/json.ts",
    "src/program.ts",
    "src/testing.ts",
    "src/webhooks.ts",
  ],
  tsconfig: "../tsconfig.json",
  format: "esm",
  target: "node20",
  dts: true,
  clean: true,
  // Deno resolves built-in modules only by their `node:` names.
  removeNodeProtocol: false,
});
