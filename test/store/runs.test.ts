import fc from "fast-check";
import { expect, test } from "vitest";
import { KEEP, runsOn, stepOf, WORK } from "./runs.ts";
import { conforms, ids } from "./subject.ts";

const TABLES = ["runs", "run_holders", "run_parts", "run_parameters", "flow_plans"];
const NO_KEEP = { jobs: new Map([["q", 0]]), idempotencyKeys: 0 };
const JOIN = { top: { left: {}, right: {}, join: { after: ["left", "right"] } } };

conforms((open) => {
  test("a step's end starts its successors in the same write, and an outcome that is sent twice counts once", async () => {
    const { start, work, end, take, store } = runsOn(await open());
    const { id } = await start(JOIN);
    const [left, right] = await work();
    await Promise.all([end([left]), end([left])]);
    expect(await take()).toEqual([]);
    await Promise.all([end([right]), end([right])]);
    const joins = await take();
    expect(joins.map(stepOf)).toEqual(["join"]);
    await end(joins);
    expect(await store.getJob(id)).toMatchObject({
      stage: "succeeded",
      output: '{"left":"left","right":"right","join":"join"}',
    });
  });

  test("resume keeps to `concurrency`, and works while other steps are under way", async () => {
    const { start, work, end, store } = runsOn(await open());
    const { id } = await start({ top: { slow: {}, each: { items: 4, concurrency: 2 } } });
    const [slow, ...first] = await work();
    expect(await store.resumeRun(id)).toBe(false);
    await end(first, () => true);
    const second = await work();
    await end(second, () => true);
    expect((await store.getRun(id)).state).toBe("running");

    expect(await store.resumeRun(id)).toBe(true);
    for (const earlier of [first, second]) {
      const again = await work();
      expect(ids(again)).toEqual(ids(earlier));
      await end(again);
    }
    await end([slow]);
    expect((await store.getRun(id)).state).toBe("succeeded");
  });

  test("a run's jobs outlive their queue's keep until it is over, and removing them loses nothing", async () => {
    const subject = await open();
    const { start, work, end, drain, store } = runsOn(subject);
    const { id } = await start({ top: { each: { items: 2 } } });
    const [good, bad] = await work();
    await end([good, bad], (job) => job === bad);
    expect((await store.sweep(NO_KEEP)).jobs).toBe(0);

    const [{ jobId: lister }] = (await store.inspectRun(id)).steps;
    expect((await store.remove({ ids: [good.id, bad.id, lister] })).count).toBe(3);
    await store.resumeRun(id);
    const again = await work();
    expect(again).toHaveLength(1);
    await end(again);
    await drain();
    expect((await store.getJob(id)).output).toBe('{"each":["each","each"]}');
    expect((await store.sweep(NO_KEEP)).jobs).toBe(3);
    expect((await store.inspectRun(id)).steps).toMatchObject([{ jobId: null, output: '["each","each"]' }]);
  });

  test("removing the job of a broken run cancels the run for good", async () => {
    const { start, drain, store, rows } = runsOn(await open());
    const { id } = await start(JOIN);
    await drain((job) => stepOf(job) === "left");
    await store.remove({ id });
    expect((await store.getRun(id)).state).toBe("cancelled");
    expect(await store.resumeRun(id)).toBe(false);
    expect(await rows("select stage, kept from jobs order by id")).toEqual([
      ["cancelled", 0],
      ["succeeded", 0],
    ]);
  });

  test("finished runs are swept in small batches, and numbers are not used again", async () => {
    const subject = await open();
    const { start, drain, store, rows } = runsOn(subject);
    const keyed = { batch: { key: "monday" } };
    const large = await start({ top: { each: { items: 1100, flow: "inner" } }, inner: { one: {} } }, keyed);
    await start(JOIN);
    const broken = await start({ other: { bad: {} } });
    await drain((job) => stepOf(job) === "bad");
    expect(await store.hasExpiredRuns()).toBe(false);

    subject.time.now += KEEP;
    expect(await store.getRun(large.id)).toBeUndefined();
    const sizes = [];
    while (await store.hasExpiredRuns()) sizes.push(await store.sweepRuns());
    expect(Math.min(...sizes)).toBeGreaterThan(0);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(2100);
    const counts = await Promise.all(TABLES.map(async (table) => (await rows(`select count(*) from ${table}`))[0][0]));
    expect(counts).toEqual([1, 1, 2, 1, 1]);
    expect((await store.getRun(broken.id)).state).toBe("broken");

    expect(await start(JOIN, keyed)).toMatchObject({ batchId: 1, revisionId: 2 });
    expect(await start(JOIN, { batch: 2 })).toMatchObject({ refused: "no-batch" });
    expect(await start(JOIN)).toMatchObject({ batchId: 4 });
  });

  test("a step that is retried after its run has been swept breaks, and does not wait for ever", async () => {
    const subject = await open();
    const { start, work, take, end, drain, store } = runsOn(subject);
    const { id } = await start({ top: { each: { items: 0 } } });
    await end(await take());
    const [{ jobId }] = (await store.inspectRun(id)).steps;
    await store.cancel({ id });
    subject.time.now += KEEP;
    await store.sweepRuns();
    await store.retry({ id: jobId });
    await drain();
    expect(await work()).toEqual([]);
    expect(await store.getJob(jobId)).toMatchObject({
      stage: "broken",
      error: expect.stringContaining("no longer kept"),
    });
  });

  const steps = (inner) =>
    fc
      .array(
        fc.record({
          after: fc.subarray([0, 1, 2]),
          items: fc.option(fc.nat(3), { nil: undefined, freq: 2 }),
          concurrency: fc.constantFrom(undefined, 1, 2),
          flow: fc.constantFrom(undefined, inner),
        }),
        { minLength: 1, maxLength: 4 },
      )
      .map((all) =>
        Object.fromEntries(
          all.map((step, at) => [`s${at}`, { ...step, after: step.after.filter((n) => n < at).map((n) => `s${n}`) }]),
        ),
      );
  const EVENTS = [
    "work",
    "work",
    "work",
    "work",
    "work",
    "fail",
    "fail",
    "claim",
    "cancel",
    "retry",
    "remove",
    "resume",
  ];

  test("whatever is done to its jobs, a run comes to rest, and resuming it does each piece of work once", async () => {
    const subject = await open();
    const { start, take, end, store, rows } = runsOn(subject);
    const events = fc.array(fc.tuple(fc.constantFrom(...EVENTS), fc.nat()), { minLength: 15, maxLength: 40 });
    const property = fc.asyncProperty(
      fc.record({ top: steps("inner"), inner: steps(undefined) }),
      events,
      async (flows, all) => {
        const { id } = await start(flows);
        let worked = 0;
        let held = [];
        async function finish(jobs, fails = false) {
          await end(jobs, () => fails);
          if (!fails) worked += jobs.filter(({ activity }) => activity === WORK).length;
        }
        async function rest() {
          for (held = [...held, ...(await take())]; held.length > 0; held = await take()) await finish(held);
          expect(await rows("select id from jobs where stage = 'waiting'")).toEqual([]);
        }

        for (const [event, pick] of all) {
          const fitting = event === "cancel" ? "stage <> 'succeeded'" : "stage in ('broken', 'cancelled')";
          const jobs = (await rows(`select id from jobs where id >= ${id} and ${fitting} order by id`)).flat();
          const job = jobs[pick % jobs.length];
          if (event === "claim") held.push(...(await take(1)));
          else if (event === "work") await finish([...held.splice(0, pick % 2), ...(await take(1 + (pick % 3)))]);
          else if (event === "fail") await finish(await take(1), true);
          else if (event === "resume") await store.resumeRun(id);
          else if (job && (event !== "remove" || job !== id)) await store[event]({ id: job });
        }
        await rest();
        await store.resumeRun(id);
        await rest();

        const outputOf = (flow) =>
          Object.fromEntries(
            Object.entries(flows[flow]).map(([name, { items, flow: inner }]) => {
              const one = inner ? outputOf(inner) : name;
              return [name, items === undefined ? one : Array(items).fill(one)];
            }),
          );
        const { stage, output } = await store.getJob(id);
        expect([stage, (await store.getRun(id)).state]).toEqual(["succeeded", "succeeded"]);
        expect(JSON.parse(output)).toEqual(outputOf("top"));
        expect(worked).toBe(output.match(/"s\d"(?!:)/g)?.length ?? 0);
        expect(await rows("select id from jobs where kept = 1 or stage <> 'succeeded'")).toEqual([]);
      },
    );
    await fc.assert(property, { seed: 6, numRuns: Number(process.env.FUZZ_RUNS ?? 20), endOnFailure: true });
  }, 600_000);
});
