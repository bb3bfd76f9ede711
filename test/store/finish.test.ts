import { expect, test } from "vitest";
import { MAX_RESCUES } from "../../core/src/store/jobs/rescue.ts";
import { conforms, ids, LEASE } from "./subject.ts";

conforms((open) => {
  test("an encrypted step makes the keyring one that must not be replaced", async () => {
    const { store, add, take } = await open();
    await store.saveKeyring({ version: 1, salt: "s", wrapped: "w" });
    await add({});
    const [job] = await take();
    await store.saveStep(job, "plain", "1");
    expect((await store.getKeyring()).used).toBe(0);
    await store.saveStep(job, "secret", "sealed:0:x");
    expect((await store.getKeyring()).used).toBe(1);
  });

  test("a first attempt that succeeds writes no row beyond the job's own", async () => {
    const { store, add, take, succeed } = await open();
    const [id] = await add({});
    await succeed(await take());
    expect(await store.getJob(id)).toMatchObject({ stage: "succeeded", output: "1", attempts: 1, node: "n" });
    expect(await store.listAttempts(id, 10)).toEqual([]);
  });

  test("an outcome that is sent twice is recorded once, with its children", async () => {
    const { add, job, take, succeed, counts } = await open();
    await add({});
    const parent = await take();
    const children = [job(), job()];
    await Promise.all([succeed([...parent, ...parent], { children }), succeed(parent, { children })]);
    await succeed(parent, { children });
    expect(await counts()).toMatchObject({ succeeded: 1, queued: 2 });
  });

  test("whatever a stale claim sends is dropped", async () => {
    const { store, add, job, join, take, succeed, fail, counts } = await open();
    await join("live", 2);
    const [id] = await add({});
    const stale = await take();
    expect(await store.rescue(2, 1000)).toBe(1);
    const current = await take({ lease: 2 });

    await Promise.all([succeed(stale), succeed(stale, { children: [job()] }), fail(stale)]);
    await store.markRunning([{ ...stale[0], startedAt: 1 }]);
    await store.saveProgress([{ ...stale[0], progress: "1" }]);
    expect(await store.saveStep(stale[0], "s", "1")).toBe(false);
    expect(await store.setPluginState(stale[0], "p", "k", "1")).toBe(false);
    expect(await store.getJob(id)).toMatchObject({ stage: "claimed", attempts: 0, running: 0, progress: null });

    await succeed(current, { output: "2" });
    expect(await store.getJob(id)).toMatchObject({ stage: "succeeded", output: "2", attempts: 1 });
    expect(await counts()).toMatchObject({ succeeded: 1, queued: 0, broken: 0 });
  });

  test("failures are charged, and snoozes and interruptions are not; each is kept", async () => {
    const { store, add, take, fail, ending, time } = await open();
    const [id] = await add({});
    await fail(await take(), { retryIn: 500 });
    expect(await store.getJob(id)).toMatchObject({
      stage: "scheduled",
      runAt: time.now + 500,
      attempts: 1,
      failures: 1,
    });
    time.now += 500;
    await store.promote();
    await store.finish([ending((await take())[0], { kind: "snoozed", runIn: 0 })]);
    await store.promote();
    await store.finish([ending((await take())[0], { kind: "interrupted", suspicion: 1 })]);
    await store.finish([{ ...ending((await take())[0], { kind: "interrupted" }), startedAt: null }]);
    const last = await take();
    expect(last).toMatchObject([{ attempts: 1, failures: 1, suspicion: 1 }]);
    await fail(last);

    expect(await store.getJob(id)).toMatchObject({ stage: "broken", attempts: 2, endedAt: time.now });
    const history = (await store.listAttempts(id, 10)).map(({ number, outcome }) => `${number} ${outcome}`);
    expect(history).toEqual(["2 failed", "2 interrupted", "2 snoozed", "1 failed"]);
  });

  test("a success whose child's key is taken records nothing, and says so", async () => {
    const { add, job, take, succeed, stage, counts } = await open();
    const keyed = (inputHash) => ({ queue: "other", idempotency: { key: "k", inputHash, lasts: 1000 } });
    const [parent, first] = await add({}, keyed("a"));
    const refused = await succeed(await take(), { children: [job(), job(keyed("b"))] });
    expect(refused).toEqual([{ id: parent, conflict: { index: 1, firstId: first } }]);
    expect(await stage(parent)).toBe("claimed");
    expect((await counts()).queued).toBe(1);
  });

  test("a cancel of a claimed job waits for its node, and outlasts a failure or a rescue but not a success", async () => {
    const { store, add, join, take, succeed, fail, stage } = await open();
    const all = await add({}, {}, {});
    const [won, failed] = await take();
    for (const id of all) expect(await store.cancel({ id })).toMatchObject({ count: 1 });
    expect((await store.stopRequests(LEASE)).sort()).toEqual(all);
    await succeed([won]);
    await fail([failed], { retryIn: 10 });
    await join("live", 2);
    await store.rescue(2, 1000);
    expect(await Promise.all(all.map(stage))).toEqual(["succeeded", "cancelled", "cancelled"]);
  });

  test("only the jobs of a node that has been silent for long enough are rescued, uncharged", async () => {
    const { store, add, join, take, time } = await open();
    const beat = (lease) => store.heartbeat({ lease, state: "up", load: "{}", profile: "{}", changed: false });
    await Promise.all([join("silent", 1), join("heard", 2), join("rescuer", 3)]);
    const [lost] = await add({}, {});
    const [claimed] = await take({ lease: 1, limit: 1, node: "silent" });
    await store.markRunning([{ ...claimed, startedAt: time.now }]);
    await take({ lease: 2 });

    time.now += 999;
    await beat(2);
    expect(await store.rescue(3, 1000)).toBe(0);
    time.now += 1;
    expect(await store.rescue(3, 1000)).toBe(1);
    expect(await beat(1)).toBeUndefined();
    expect(await take({ lease: 2 })).toMatchObject([{ id: lost, attempts: 0 }]);
    expect(await store.listAttempts(lost, 10)).toMatchObject([{ outcome: "interrupted", node: "silent" }]);
  });

  test("a job that takes one node after another down breaks in the end", async () => {
    const { store, add, join, take, stage } = await open();
    await join("live", 2);
    const [id] = await add({});
    for (let round = 0; round < MAX_RESCUES; round++) {
      expect(ids(await take())).toEqual([id]);
      await store.rescue(2, 1000);
    }
    expect(await stage(id)).toBe("broken");
  });

  test.each([
    ["keeps its lock key", undefined, undefined, "blocked"],
    ["gives up its lock key if its queue says so", false, undefined, "ready"],
    ["gives up its lock key if its own terms say so", true, false, "ready"],
  ])("a job that breaks by taking nodes down %s", async (_what, ofQueue, own, next) => {
    const { store, add, join, take, stage } = await open();
    await join("live", 2);
    const spec = JSON.stringify({ holdLockKey: { broken: ofQueue } });
    await store.saveDefinition({ kind: "queue", name: "q", version: 1, spec, source: "api" });
    const ids = await add({ lockKey: "k", terms: { holdLockKey: { broken: own } } }, { lockKey: "k" });
    for (let round = 0; round < MAX_RESCUES; round++) {
      await take();
      await store.rescue(2, 1000);
    }
    expect(await Promise.all(ids.map(stage))).toEqual(["broken", next]);
  });

  test("a node gets back to the store what it claimed without knowing", async () => {
    const { store, add, take } = await open();
    const [known, unknown] = await add({}, {}, {});
    await take({ limit: 2 });
    await take({ lease: 2 });
    await store.releaseUnheld(LEASE, [known]);
    expect(ids(await take())).toEqual([unknown]);
  });
});
