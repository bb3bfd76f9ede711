import { join } from "node:path";
import { describe, onTestFinished } from "vitest";
import { featureOperations } from "../../core/src/features/operations.ts";
import { groupCommit } from "../../core/src/store/group-commit.ts";
import { openLibsql } from "../../core/src/store/libsql/database.ts";
import { migrate } from "../../core/src/store/migrate.ts";
import { clientConfig } from "../../core/src/store/postgres/connections.ts";
import { openPostgres } from "../../core/src/store/postgres/database.ts";
import { storeOver } from "../../core/src/store/store.ts";
import { createDatabase } from "../support/database.ts";
import { makeProject } from "../support/project.ts";

export const START = Date.UTC(2027, 0, 1);
export const LEASE = 1;

/** Each makes an empty database, and gives the way to open it. */
const KINDS = {
  libsql: async () => {
    const file = join(makeProject(), "test.db");
    return (clock) => openLibsql(file, clock);
  },
  postgres: async () => {
    const url = await createDatabase();
    return (clock) => openPostgres(clientConfig(url, "millrace test"), clock);
  },
};

/** A store on a clock that the test moves, with short forms of the calls that most tests make. */
async function openSubject(connect, time = { now: START }, migrations = undefined) {
  const database = connect(() => time.now);
  onTestFinished(() => database.close());
  await migrate(database, migrations);
  const notices = [];
  const store = storeOver(groupCommit(database, (some) => notices.push(...some), featureOperations).invoke);

  const job = (options = {}) => ({ queue: "q", activity: "p.a", priority: 0, input: "{}", ...options });
  const ending = (claimed, outcome) => ({ ...claimed, startedAt: time.now, endedAt: time.now, outcome });
  const claim = (options = {}) =>
    store.claim({ queue: "q", node: "n", lease: LEASE, limit: 100, activities: ["p.a", "p.b"], ...options });
  return {
    database,
    store,
    time,
    notices,
    job,
    ending,
    claim,
    /** Another node's store on the same database. */
    another: () => openSubject(connect, time),
    add: async (...all) => (await store.enqueue(all.map(job))).map(({ id }) => id),
    take: async (options = {}) => (await claim(options)).jobs,
    succeed: (jobs, extra = {}) =>
      store.finish(jobs.map((each) => ending(each, { kind: "succeeded", output: "1", ...extra }))),
    fail: (jobs, extra = {}) =>
      store.finish(
        jobs.map((each) =>
          ending(each, { kind: "failed", error: { message: "no" }, retryIn: null, holdKey: true, ...extra }),
        ),
      ),
    stage: async (id) => (await store.getJob(id))?.stage,
    counts: async (queue = "q") => (await store.countJobs([queue])).get(queue),
    join: (name, lease, extra = {}) =>
      store.join({ name, lease, profile: '{"activities":[],"extensions":[]}', load: "{}", draining: 0, ...extra }),
  };
}

export const ids = (jobs) => jobs.map(({ id }) => id);

export const openOn = async (kind, migrations = undefined) => openSubject(await KINDS[kind](), undefined, migrations);

/** The conformance suite: the same tests for each database. */
export function conforms(tests) {
  describe.each(Object.keys(KINDS))("on %s", (kind) => tests(() => openOn(kind), kind));
}
