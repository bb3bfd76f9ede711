import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { startMillrace } from "./millrace.js";

export function startOnDeno(scope) {
  const manifest = createRequire(import.meta.url).resolve(`@deno/linux-${process.arch}-glibc/package.json`);
  process.env.DENO_NO_UPDATE_CHECK = "1";
  return startMillrace(scope, { runtime: [join(dirname(manifest), "deno"), "run", "-A"] });
}
