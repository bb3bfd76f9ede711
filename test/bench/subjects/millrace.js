import { cpSync, readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { checkout } from "../../../scripts/run.js";
import { input } from "../input.js";
import { wrk } from "../wrk.js";

/** node:http, because fetch would take more of the CPU that the node is being measured on. */
function connect(api, headers, agent) {
  return async (method, path, body) => {
    const response = await new Promise((resolve, reject) => {
      const options = { method, agent, headers: { ...headers, "content-type": "application/json" } };
      request(api + path, options, resolve)
        .on("error", reject)
        .end(JSON.stringify(body));
    });
    const answer = await text(response);
    if (response.statusCode >= 300) throw new Error(`${method} ${path}: ${response.statusCode} ${answer}`);
    return JSON.parse(answer);
  };
}

/** The built product with its default settings, and the queue `standard`. */
export async function startMillrace(scope, database = undefined) {
  cpSync(new URL("../programs/bench-plugin.ts", import.meta.url), join(scope.folder, "plugins/bench.ts"));
  const args = [join(checkout, "bin/millrace.js"), "start", scope.folder, "--port", "0"];
  if (database) args.push("--database", database);
  const { child, match } = await scope.start(process.execPath, args, /ready at (\S+)\n/);

  const api = `${match[1]}/api/v1`;
  const headers = { authorization: `Bearer ${readFileSync(join(scope.folder, "data/admin-token"), "utf8").trim()}` };
  const agent = new Agent({ keepAlive: true, timeout: 2000 });
  scope.defer(() => agent.destroy());
  const call = connect(api, headers, agent);
  const noop = (input) => ({ activity: "bench.noop", input });
  await call("POST", "/queues/standard/pause", {});

  return {
    pids: [child.pid],
    folder: scope.folder,
    database: join(scope.folder, "data/millrace.db"),
    call,
    url: match[1],
    headers,
    signInLink: `${match[1]}/#token=${headers.authorization.slice("Bearer ".length)}`,
    resume: () => call("POST", "/queues/standard/resume", {}),
    configure: (spec) => call("PUT", "/queues/standard", spec),
    addBatch: (inputs) => call("POST", "/jobs/batch", { jobs: inputs.map(noop) }),
    addSingly: (seconds) => wrk(scope.folder, { url: `${api}/jobs`, headers, body: noop(input(0)) }, seconds),
    addClocked: async (input) => (await call("POST", "/jobs", { activity: "bench.clock", input })).id,
    async outputOf(id) {
      const job = await call("GET", `/jobs/${id}?wait=30s`);
      if (job.state !== "succeeded") throw new Error(`job ${id} has not succeeded: ${JSON.stringify(job)}`);
      return job.output;
    },
    async counts() {
      const { counts } = (await call("GET", "/queues/standard")).status;
      const all = Object.values(counts).reduce((sum, count) => sum + count);
      return { all, succeeded: counts.succeeded, failed: counts.broken + counts.scheduled };
    },
  };
}
