// Importing or running this file builds whatever has changed. As `prepare` it runs inside an install, so it starts none.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { checkout, fail, run } from "./run.js";

const turbo = join(checkout, "node_modules/turbo/bin/turbo");
if (!existsSync(turbo)) {
  fail("The build needs the dev dependencies: install with --include=dev, or skip the build with --ignore-scripts.");
}

const env = { TURBO_TELEMETRY_DISABLED: "1" };
if (!run(process.execPath, [turbo, "run", "build"], { env })) fail("The build failed: see its message above.");
