import { fileURLToPath } from "node:url";
import { input } from "../input.js";
import { wrk } from "../wrk.js";

/** A route that parses the body that Millrace gets and answers, with no token, check or store. */
export async function startHono(scope) {
  const program = fileURLToPath(new URL("../programs/hono-server.js", import.meta.url));
  const { match } = await scope.start(process.execPath, [program], /ready at (\S+)\n/);
  const post = { url: `${match[1]}/jobs`, body: { activity: "bench.noop", input: input(0) } };
  return { resume() {}, addSingly: (seconds) => wrk(scope.folder, post, seconds) };
}
