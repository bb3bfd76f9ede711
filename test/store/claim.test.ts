import { expect, test } from "vitest";
import { conforms, ids } from "./subject.ts";

conforms((open) => {
  test("a claim takes higher priority first, then the oldest, across activities", async () => {
    const { add, take } = await open();
    const [low, a, b, high, c] = await add({ priority: -1 }, {}, { activity: "p.b" }, { priority: 2 }, {});
    expect(ids(await take({ limit: 3 }))).toEqual([high, a, b]);
    expect(ids(await take())).toEqual([c, low]);
    expect(await take()).toEqual([]);
  });

  test("a claim leaves other queues, and activities that the node lacks, and counts only what it could run", async () => {
    const { add, claim } = await open();
    const [, , first] = await add({ queue: "other" }, { activity: "p.missing" }, {}, {});
    expect(await claim({ limit: 1 })).toMatchObject({ jobs: [{ id: first }], left: 1 });
  });

  test("a claim takes from each context only the activities that it names, and counts only those", async () => {
    const { add, claim } = await open();
    const others = [{}, { context: "shop", activity: "p.b" }, { context: "constructor" }];
    const [, , , a, b] = await add(
      ...others,
      { context: "shop", trusted: true },
      { activity: "p.b" },
      { context: "shop" },
    );
    expect(await claim({ limit: 2, contexts: { system: ["p.b"], shop: ["p.a"] } })).toMatchObject({
      jobs: [
        { id: a, context: "shop", trusted: 1 },
        { id: b, context: "system", trusted: 0 },
      ],
      left: 1,
    });
  });

  test("a claim for shared threads stops at the first job of another activity", async () => {
    const { add, take } = await open();
    const [a, b] = await add({}, {}, { activity: "p.b" }, {}, { priority: -1 });
    expect(ids(await take({ whileAmong: ["p.a"] }))).toEqual([a, b]);
    expect(await take({ whileAmong: ["p.a"] })).toEqual([]);
  });

  test("a claimed job counts as queued until it is marked as running", async () => {
    const { store, add, take, counts, time } = await open();
    await add({}, {});
    const [first] = await take();
    expect(await counts()).toMatchObject({ queued: 2, running: 0 });
    await store.markRunning([{ ...first, startedAt: time.now }]);
    expect(await counts()).toMatchObject({ queued: 1, running: 1 });
    expect(ids(await store.listJobs({ state: "running" }, 10))).toEqual([first.id]);
  });

  test("concurrency caps the claims, those of one commit included", async () => {
    const { add, claim, succeed } = await open();
    await add({}, {}, {}, {}, {});
    const [first, second] = await Promise.all([
      claim({ concurrency: 3, limit: 2 }),
      claim({ concurrency: 3, limit: 2 }),
    ]);
    expect([first.jobs.length, second.jobs.length]).toEqual([2, 1]);
    expect(second.heldBy).toEqual({ limit: "concurrency" });
    const [, third] = await Promise.all([succeed(second.jobs), claim({ concurrency: 3 })]);
    expect(third.jobs).toHaveLength(1);
  });

  test("a rate holds over every window, not only over fixed ones", async () => {
    const { add, claim, time } = await open();
    await add(...Array(20).fill({}));
    const rate = { limit: 4, per: 1000 };
    const got = async (after, limit = 100) => {
      time.now += after;
      return (await claim({ rate, limit })).jobs.length;
    };
    expect([await got(0, 1), await got(900), await got(99), await got(11), await got(500)]).toEqual([1, 3, 0, 1, 0]);
    expect((await claim({ rate })).heldBy).toEqual({ limit: "rate", freesIn: 400 });
    expect(await got(400)).toBe(3);
  });

  test("a grant counts from the job's real start, and not at all if the job is handed back", async () => {
    const { store, add, take, time } = await open();
    await add(...Array(9).fill({}));
    const rate = { limit: 2, per: 1000 };
    const [late, unused] = await take({ rate });
    time.now += 300;
    const uses = [
      { ...late, startedAt: time.now },
      { ...unused, startedAt: null },
    ];
    await store.redateGrants({ queue: "q", rate, uses });
    expect(await take({ rate })).toHaveLength(1);
    time.now += 1000;
    expect(await take({ rate })).toHaveLength(0);
    time.now += 10;
    expect(await take({ rate })).toHaveLength(2);
  });

  test("a large input stays out of claims and lists, and can be fetched", async () => {
    const { store, add, take } = await open();
    const input = JSON.stringify("é".repeat(20_000));
    const [id] = await add({ input });
    expect(await take()).toMatchObject([{ input: null }]);
    expect(await store.listJobs({}, 1)).toMatchObject([{ input: null, truncated: 1 }]);
    expect(await store.getInput(id)).toBe(input);
  });

  test("a delayed job is ready at its time and not before, years ahead too", async () => {
    const { store, add, take, time } = await open();
    const later = Date.UTC(2090, 0, 1);
    const [soon, far] = await add({ delay: 1000 }, { runAt: later });
    time.now += 999;
    expect(await store.promote()).toBe(time.now + 1);
    expect(await take()).toEqual([]);
    time.now += 1;
    expect(await store.promote()).toBe(later);
    expect(ids(await take())).toEqual([soon]);
    time.now = later;
    expect(await store.promote()).toBeNull();
    expect(ids(await take())).toEqual([far]);
  });
});
