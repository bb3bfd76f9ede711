// Importing or running this file builds whatever has changed. The packages must be installed.
import { createRequire } from "node:module";
import { fail, run } from "./run.js";

const turbo = createRequire(import.meta.url).resolve("turbo/bin/turbo");
const env = { TURBO_TELEMETRY_DISABLED: "1" };

if (!run(process.execPath, [turbo, "run", "build"], { env })) fail("The build failed: see its message above.");
