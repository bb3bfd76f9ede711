import { defineConfig } from "tsup";

export default defineConfig({
  entry: ["src/index.ts", "src/api.ts", "src/duration.ts", "src/json.ts", "src/testing.ts"],
  tsconfig: "../tsconfig.json",
  format: "esm",
  target: "node20",
  dts: true,
  clean: true,
});
