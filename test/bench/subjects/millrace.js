import { once } from "node:events";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checkout } from "../../../scripts/run.js";
import { connect } from "../api.js";
import { clock, input } from "../input.js";
import { wrk } from "../wrk.js";

function addPlugin(folder) {
  const copy = (from, to) => cpSync(new URL(`../programs/${from}`, import.meta.url), join(folder, "plugins/bench", to));
  copy("bench-plugin.ts", "index.ts");
  copy("compute.js", "compute.js");
}

function tally(counts) {
  const all = Object.values(counts).reduce((sum, count) => sum + count);
  return { all, succeeded: counts.succeeded, failed: counts.broken + counts.scheduled };
}

/** The built product with its default settings, and the queue `standard`. */
export async function startMillrace(scope, settings = {}) {
  const { folder = scope.folder, database, runtime = [process.execPath] } = settings;
  if (!existsSync(join(folder, "plugins"))) addPlugin(folder);
  const [program, ...args] = [...runtime, join(checkout, "bin/millrace.js"), "start", folder, "--port", "0"];
  if (database) args.push("--database", database);
  const began = clock();
  const { child, match } = await scope.start(program, args, /ready at (\S+)\n/);
  await connect(scope, match[1])("GET", "/readyz");
  const readyAfter = clock() - began;

  const api = `${match[1]}/api/v1`;
  const headers = { authorization: `Bearer ${readFileSync(join(folder, "data/admin-token"), "utf8").trim()}` };
  const call = connect(scope, api, headers);
  const noop = (input) => ({ activity: "bench.noop", input });
  await call("POST", "/queues/standard/pause", {});

  const ended = once(child, "close");
  async function stop() {
    child.kill("SIGTERM");
    await ended;
  }
  // The next trial on a shared store should find no claims to rescue.
  if (folder !== scope.folder) scope.deferAsync(stop);

  return {
    pids: [child.pid],
    folder,
    database: join(folder, "data/millrace.db"),
    call,
    url: match[1],
    headers,
    readyAfter,
    signInLink: `${match[1]}/#token=${headers.authorization.slice("Bearer ".length)}`,
    stop,
    restart: () => stop().then(() => startMillrace(scope, settings)),
    resume: () => call("POST", "/queues/standard/resume", {}),
    configure: (spec) => call("PUT", "/queues/standard", spec),
    addBatch: (inputs, terms) =>
      call("POST", "/jobs/batch", { jobs: inputs.map((input, at) => Object.assign(noop(input), terms?.[at])) }),
    addSingly: (seconds) => wrk(scope.folder, { url: `${api}/jobs`, headers, body: noop(input(0)) }, seconds),
    addClocked: async (input) => (await call("POST", "/jobs", { activity: "bench.clock", input })).id,
    async outputOf(id) {
      const job = await call("GET", `/jobs/${id}?wait=30s`);
      if (job.state !== "succeeded") throw new Error(`job ${id} has not succeeded: ${JSON.stringify(job)}`);
      return job.output;
    },
    counts: async () => tally((await call("GET", "/queues/standard")).status.counts),
    countsOf: async (filter) => tally((await call("GET", `/job-counts?${filter}`)).counts),
  };
}
