import { expect, test } from "vitest";
import { conforms, ids } from "./subject.ts";

const lockKey = "order 7";

conforms((open) => {
  test("the jobs of a key go one at a time in their order, across queues and priorities, while other keys go on", async () => {
    const { add, take, succeed } = await open();
    const [a, b, c, free] = await add(
      { lockKey, priority: -2 },
      { lockKey, queue: "r" },
      { lockKey, priority: 2 },
      { lockKey: "other" },
    );
    const first = await take();
    expect(ids(first)).toEqual([free, a]);
    expect(await take({ queue: "r" })).toEqual([]);
    await succeed(first);
    expect(await take()).toEqual([]);
    const second = await take({ queue: "r" });
    expect(ids(second)).toEqual([b]);
    await succeed(second);
    expect(ids(await take())).toEqual([c]);
  });

  test("only a key's head is among the ready jobs", async () => {
    const { store, add } = await open();
    await add(...Array(500).fill({ lockKey }));
    expect(await store.countLanes({ stages: ["ready"] })).toMatchObject([{ jobs: 1 }]);
  });

  test("delayed jobs join the line when they are due, in the order of their times", async () => {
    const { store, add, take, succeed, time } = await open();
    const [later, sooner, a, b] = await add({ lockKey, delay: 20 }, { lockKey, delay: 10 }, { lockKey }, { lockKey });
    time.now += 20;
    await store.promote();
    const [last] = await add({ lockKey });
    const order = [];
    for (let jobs = await take(); jobs.length > 0; jobs = await take()) {
      order.push(ids(jobs));
      await succeed(jobs);
    }
    expect(order).toEqual([[a], [b], [sooner], [later], [last]]);
  });

  test("a job holds its key while it awaits a retry and while it is broken", async () => {
    const { store, add, take, fail, time } = await open();
    const [holder] = await add({ lockKey }, { lockKey });
    await fail(await take(), { retryIn: 10 });
    expect(await take()).toEqual([]);
    time.now += 10;
    await store.promote();
    await fail(await take());
    expect(await take()).toEqual([]);
    expect(await store.keyHolder(lockKey)).toMatchObject({ id: holder, stage: "broken" });
    await store.retry({ id: holder });
    expect(ids(await take())).toEqual([holder]);
  });

  test.each(["cancel", "remove"])("to %s a broken holder passes the key on", async (action) => {
    const { store, add, take, fail } = await open();
    const [holder, next] = await add({ lockKey }, { lockKey });
    await fail(await take());
    await store[action]({ id: holder });
    expect(ids(await take())).toEqual([next]);
  });

  test("a job that let go of its key joins at the end when it runs again", async () => {
    const { store, add, take, fail, succeed } = await open();
    const [first, second] = await add({ lockKey }, { lockKey });
    await fail(await take(), { holdKey: false });
    await store.retry({ id: first });
    const next = await take();
    expect(ids(next)).toEqual([second]);
    await succeed(next);
    expect(ids(await take())).toEqual([first]);
  });
});
