import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

export const CALLERS = 64;

/** Posts one JSON body again and again. Gives `{count, seconds}`, and throws unless every answer was a success. */
export async function wrk(folder, { url, headers = {}, body }, seconds) {
  const script = join(folder, "post.lua");
  writeFileSync(
    script,
    `wrk.method = "POST"
wrk.body = [==[${JSON.stringify(body)}]==]
function done(run)
  local e = run.errors
  print("result", run.requests, run.duration, e.connect + e.read + e.write + e.status + e.timeout)
end`,
  );
  const lines = Object.entries({ "content-type": "application/json", ...headers }).map((header) => header.join(": "));
  const load = ["--threads=1", `--connections=${CALLERS}`, `--duration=${seconds}s`, "--timeout=10s"];
  const args = [...load, ...lines.map((line) => `--header=${line}`), `--script=${script}`, url];
  const { stdout } = await promisify(execFile)("wrk", args);
  const [count, microseconds, errors] = /^result\t(.+)$/m.exec(stdout)[1].split("\t").map(Number);
  if (errors > 0) throw new Error(`${errors} requests to ${url} failed:\n${stdout}`);
  return { count, seconds: microseconds / 1e6 };
}
