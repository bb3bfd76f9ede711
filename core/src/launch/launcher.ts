/** Built once for each program: `runner.cjs` runs `runner.bundle.cjs`, and stands for it. */
import { basename } from "node:path";
import { runCompiled } from "./compiled-code.ts";

/** What a program does next, such as its first request or job, is worth keeping too. */
const KEEP_AFTER = 500;

const program = basename(__filename, ".cjs");
// A client has no use for a node's code, which is most of that bundle.
const name = program === "cli" && process.argv[2] === "start" ? "node" : program;

module.exports = runCompiled(__filename.replace(/cjs$/, "bundle.cjs"), name, (keep) => {
  setTimeout(keep, KEEP_AFTER).unref();
  process.once("exit", keep);
}).exports;
