import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { profileOperations } from "../../core/src/features/profiles/operations.ts";
import { CONVERT, PROFILES } from "../../core/src/features/profiles/protocol.ts";
import { groupCommit } from "../../core/src/store/group-commit.ts";
import { storeOver } from "../../core/src/store/store.ts";
import { conforms, LEASE, START } from "./subject.ts";

const DAY = 86_400_000;
const USUAL = { backupDays: 30, logDays: 3, environment: "production" };

conforms((open) => {
  async function subject(settings = {}) {
    const { database, time, ending } = await open();
    const store = storeOver(groupCommit(database, () => {}, [profileOperations]).invoke);
    const arrival = (days, blob = { size: 3, content: "YWJj" }) => ({
      job: { activity: CONVERT, queue: "q", priority: 0, input: "{}", watchers: [PROFILES], kept: true },
      ...{ blob, days, profile: "p", indexed: true, encoding: null, warnAfter: null, starterId: null },
    });
    async function end(id, outcome) {
      const { jobs } = await store.claim({ queue: "q", node: "n", lease: LEASE, limit: 1, activities: [CONVERT] });
      await store.appendLogs([{ jobId: id, attempt: 1, at: time.now, level: "info", message: "a", fields: null }]);
      await store.writeEntries(
        (await store.nextIndexWork(false)).map((work) => ({ ...work, first: 0, parts: ["abc"], last: true })),
      );
      await store.finish([ending(jobs[0], outcome)]);
      return id;
    }
    const count = (table) =>
      database.read(async ({ db }) => (await db.values(sql.raw(`select count(*) from ${table}`)))[0][0]);
    return {
      store,
      time,
      count,
      receive: async (days, blob = undefined) => (await store.receiveInput(arrival(days, blob))).id,
      succeed: (id) => end(id, { kind: "succeeded", output: "1" }),
      fail: (id) => end(id, { kind: "failed", error: { message: "no" }, retryIn: null, holdKey: false }),
      async restart(of) {
        const [{ inputId, days }] = await store.getProfileJobs([of]);
        const again = { ...arrival(days, { id: inputId, size: 3 }), failed: true };
        return (await store.rerunInputs([{ of, as: "restart", after: null, arrival: again }]))[0].id;
      },
      /** What is left of a job once so many days have passed, and its queue keeps nothing. */
      async leftOn(day, id) {
        time.now = START + day * DAY;
        while (await store.hasExpiredBackups({ ...USUAL, ...settings }))
          await store.expireBackups({ ...USUAL, ...settings });
        await store.sweep({ jobs: new Map([["q", 0]]), idempotencyKeys: DAY });
        const [record] = await store.getProfileJobs([id]);
        const logs = await store.listLogs(id, { order: "asc", limit: 1 });
        return [record && "job", record?.inputId && "backup", logs.length > 0 && "logs"].filter(Boolean).join(" ");
      },
    };
  }

  test.each([
    [-1, {}, 30],
    [-1, { backupDays: 2 }, 2],
    [45, {}, 45],
    [45, { environment: "test" }, 5],
    [2, { environment: "development" }, 2],
  ])(
    "with days %i and the settings %o, job, backup, logs and index entries stay %i days",
    async (days, settings, stay) => {
      const { receive, succeed, leftOn, count } = await subject(settings);
      const id = await succeed(await receive(days));
      expect([await leftOn(stay - 0.01, id), await count("text_index")]).toEqual(["job backup logs", 1]);
      expect(await leftOn(stay, id)).toBe("");
      expect(await Promise.all(["blobs", "text_index", "profile_jobs"].map(count))).toEqual([0, 0, 0]);
    },
  );

  test("with 0 days the backup goes in the commit of the success, and the logs follow logDays", async () => {
    const { receive, succeed, leftOn, count } = await subject();
    const id = await succeed(await receive(0));
    expect([await count("blobs"), await count("text_index")]).toEqual([0, 0]);
    expect([await leftOn(2.99, id), await leftOn(3, id)]).toEqual(["job logs", ""]);
  });

  test("a broken job keeps all until it is restarted, and its backup for backupDays from then", async () => {
    const { receive, fail, succeed, restart, leftOn, count } = await subject();
    const id = await fail(await receive(0));
    expect(await leftOn(100, id)).toBe("job backup logs");
    const again = await succeed(await restart(id));
    expect([await leftOn(129.9, id), await leftOn(129.9, again), await count("blobs")]).toEqual([
      "job backup",
      "job backup",
      1,
    ]);
    expect([await leftOn(130, id), await leftOn(130, again), await count("blobs")]).toEqual(["", "", 0]);
  });

  test("a cancelled job keeps its backup as after an error, and for ever once it is retried and unfinished", async () => {
    const { store, receive, leftOn } = await subject();
    const [left, retried] = [await receive(0), await receive(0)];
    await store.cancel({ ids: [left, retried] });
    await store.retry({ id: retried });
    expect([await leftOn(29, left), await leftOn(30, left), await leftOn(999, retried)]).toEqual([
      "job backup",
      "",
      "job backup",
    ]);
  });

  test("a draft that no commit keeps is swept a day after its last chunk, and can then not be kept", async () => {
    const { store, time, receive, count } = await subject();
    const [orphan, kept] = [await store.draftBlob(), await store.draftBlob()];
    for (const id of [orphan, kept]) await store.extendBlob({ id, number: 0, content: "YWJj" });
    await receive(-1, { id: kept, size: 3 });
    expect(await store.dueBlobs(9)).toEqual([]);
    time.now += DAY;
    expect(await store.dueBlobs(9)).toEqual([{ id: orphan, large: true }]);
    await expect(receive(-1, { id: orphan, size: 3 })).rejects.toThrow("swept");
    await store.deleteBlobs([orphan]);
    expect(await Promise.all(["blobs", "blob_chunks", "jobs"].map(count))).toEqual([1, 1, 1]);
  });
});
