import { timed } from "../backlog.js";
import { median } from "../statistics.js";

const STATES = ["scheduled", "queued", "running", "succeeded", "broken", "cancelled"];
const KINDS = ["queue=standard", "queue=mail", "queue=billing", "activity=bench.noop", "activity=bench.fail"];
const ORIGINS = ["rule=nightly", "flow=closing", "profile=orders", "service=generalMain"];
/** Each half matches hundreds of thousands of jobs, all through the history, and no job matches both. */
const AT_ODDS = ["profile=orders&queue=mail", "profile=orders&activity=bench.noop", "profile=orders&flow=closing"];

const inEachState = (filter) => [filter, ...STATES.map((state) => `${filter}&state=${state}`)];

/** The slowest of some reads, each by the median of three tries. */
async function slowest(reads) {
  let worst = { took: 0 };
  for (const [call, path] of reads) {
    const tries = [];
    while (tries.length < 3) tries.push(await timed(() => call("GET", path)));
    if (median(tries) > worst.took) worst = { took: median(tries), path };
  }
  process.stderr.write(` [${worst.path}]`);
  return worst.took;
}

export async function reads({ call, asCaller }) {
  const newest = async (filter) => (await call("GET", `/jobs?${filter}&limit=1`)).items[0];
  const byAdmin = (paths) => paths.map((path) => [call, path]);
  const { items: runs } = await call("GET", "/runs?flow=closing");
  const filters = ["limit=50", "exceptQueue=system", ...KINDS, ...ORIGINS, `run=${runs[0].id}`];
  const middle = Math.floor((await newest("state=queued&queue=standard")).id / 2);
  const pages = (filter) => [`/jobs?${filter}`, `/jobs?${filter}&cursor=${middle}`];
  const explained = await Promise.all(
    ["queued", "succeeded", "broken", "cancelled"].map((state) => newest(`state=${state}&exceptQueue=system`)),
  );

  return {
    lists: await slowest([
      ...byAdmin(filters.flatMap(inEachState).flatMap(pages)),
      ...inEachState("limit=50")
        .flatMap(pages)
        .map((path) => [asCaller, path]),
    ]),
    listsAtOdds: await slowest([
      ...byAdmin(AT_ODDS.map((filter) => `/jobs?${filter}`)),
      [asCaller, "/jobs?queue=standard"],
    ]),
    counts: await slowest(
      byAdmin([
        "/queues",
        "/queues/standard",
        "/queues/billing/errors",
        "/history",
        "/job-counts",
        ...[...filters.slice(1), ...AT_ODDS].map((filter) => `/job-counts?${filter}`),
      ]),
    ),
    why: await whyOf(call, explained),
  };
}

/** A paused queue is the quick answer. One that may start a job a day makes `why` count the backlog. */
async function whyOf(call, jobs) {
  await call("PUT", "/queues/standard", { rate: { limit: 1, per: "1d" } });
  const took = await slowest(jobs.map(({ id }) => [call, `/jobs/${id}/why`]));
  await call("PUT", "/queues/standard", { enabled: false });
  return took;
}
