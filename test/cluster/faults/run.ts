import { setTimeout } from "node:timers/promises";
import { eventually } from "../../support/client.ts";
import { startPostgres } from "../../support/postgres-server.js";
import { makeCluster } from "../cluster.ts";
import { gather, NOTE_OUTCOMES } from "./check.ts";
import { faultsOf } from "./faults.ts";
import { planJobs, seeded, send, workloadPlugin } from "./workload.ts";

const NAMES = ["a", "b", "c"];
/** Every fault strikes once for so many jobs. */
const JOBS_A_ROUND = 25_000;
/** A cluster in which no job ends for this long is judged as it stands. */
const STALLED_AFTER = 45_000;

function shuffled(items, random) {
  const left = [...items];
  return items.map(() => left.splice(random(left.length), 1)[0]);
}

/** Runs jobs on three nodes while faults strike, one after another, and answers with all the evidence. */
export async function runWithFaults(cleanUp, { seed, jobs, only = undefined, bin = undefined }) {
  const random = seeded(seed);
  const planned = planJobs(random, jobs);
  const server = await startPostgres();
  cleanUp(server.remove);
  const queues = NAMES.map((name) => `kind: queue\nname: only-${name}\nspec: {nodeType: ${name}}\n`).join("---\n");
  const files = { "plugins/lab.ts": workloadPlugin, "definitions/queues.yaml": queues };
  const cluster = await makeCluster(cleanUp, { server, files });

  const nodes = [];
  const started = [];
  async function restart({ name }) {
    const options = { bin, types: `background,${name}`, args: ["--max-threads", "4"] };
    started.push(await cluster.start(name, { ...options, on: name === "b" ? "deno" : "node" }));
    nodes[NAMES.indexOf(name)] = started.at(-1);
  }
  for (const name of NAMES) await restart({ name });
  await cluster.sql(NOTE_OUTCOMES);

  const over = new AbortController();
  cleanUp(() => over.abort());
  const accepted = [];
  const frozenRunners = new Set();
  const faults = faultsOf({ cluster, server, restart, random, frozenRunners, cleanUp });
  const rounds = Array.from({ length: Math.ceil(jobs / JOBS_A_ROUND) }, () => shuffled(Object.keys(faults), random));
  const schedule = only ?? rounds.flat();
  const share = Math.ceil(jobs / schedule.length);
  const struck = [];
  for (const [index, fault] of schedule.entries()) {
    const victim = nodes[random(nodes.length)];
    struck.push(fault.startsWith("database") ? fault : `${fault} (${victim.name})`);
    const [before, during] = [0, 0.5].map((part) =>
      planned.slice(Math.floor((index + part) * share), Math.floor((index + part + 0.5) * share)),
    );
    await send(before, nodes, accepted, over.signal);
    await Promise.all([faults[fault](victim), send(during, nodes, accepted, over.signal)]);
  }

  await untilQuiet(cluster);
  // A drained node has sent every outcome that it had, the late ones too.
  for (const node of nodes) {
    await eventually(() => node.post(`/nodes/${node.name}/drain`));
    await node.sees(node.name, "drained");
  }
  const logs = started.flatMap(({ printed }) => printed.stdout.split("\n"));
  return { accepted, frozenRunners, struck, logs, ...(await gather(cluster)) };
}

async function untilQuiet({ sql }) {
  const unended = "select count(*)::int from millrace.jobs where stage in ('scheduled', 'blocked', 'ready', 'claimed')";
  for (let last = { count: -1, at: 0 }; ; await setTimeout(500)) {
    const [{ count }] = await sql(unended);
    if (count !== last.count) last = { count, at: performance.now() };
    if (count === 0 || performance.now() - last.at > STALLED_AFTER) return;
  }
}
