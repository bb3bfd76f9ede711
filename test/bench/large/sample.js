import { connect } from "../api.js";
import { fill } from "../backlog.js";
import { input } from "../input.js";

const noop = { activity: "bench.noop", input: input(0) };
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

/** How many finished and waiting jobs `runSample` leaves. */
export const SAMPLE = { finished: 2000, waiting: 1000 };

/** Runs real jobs of every kind that a list can be filtered by. Gives the token of a caller who sees only its own. */
export async function runSample(subject, scope) {
  const { call, url, headers } = subject;
  const untilEnded = (id) => call("GET", `/jobs/${id}?wait=1m`);
  await call("PUT", "/queues/mail", {});
  await call("PUT", "/queues/billing", { retry: { attempts: 1 } });
  await call("PUT", "/rules/nightly", { enabled: false, schedule: { type: "daily", from: "02:00" }, task: noop });
  await call("PUT", "/flows/closing", { steps: Object.fromEntries(times(199, (at) => [`s${at}`, noop])) });
  await call("PUT", "/profiles/orders", { receive: { channel: "http" } });
  const { token } = await call("POST", "/tokens", { name: "shop", role: "trigger", activities: ["bench.*"] });
  const asCaller = connect(scope, `${url}/api/v1`, { authorization: `Bearer ${token}` });
  const hook = connect(scope, `${url}/hooks`, headers);
  await subject.resume();

  await untilEnded((await call("POST", "/flows/closing/runs", {})).id);
  // In turns, so that no kind of job lies all in one place.
  for (let turn = 0; turn < 20; turn++) {
    const [{ jobIds }] = await Promise.all([
      call("POST", "/rules/nightly/run", {}),
      fill(subject, 52),
      asCaller("POST", "/jobs/batch", { jobs: times(20, () => ({ ...noop, queue: "mail" })) }),
      ...times(15, (at) => hook("POST", "/orders", input(at))),
      call("POST", "/jobs", { activity: "bench.fail", input: input(turn), queue: "billing" }),
      call("POST", "/jobs", { ...noop, delay: "1h" }).then(({ id }) => call("POST", `/jobs/${id}/cancel`, {})),
    ]);
    await untilEnded(jobIds[0]);
  }
  for (const state of ["queued", "running"])
    for (const { id } of (await call("GET", `/jobs?state=${state}&exceptQueue=system&limit=1000`)).items)
      await untilEnded(id);

  await call("POST", "/queues/standard/pause", {});
  await fill(subject, SAMPLE.waiting);
  return token;
}
