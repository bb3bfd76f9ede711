import { sql } from "drizzle-orm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { conforms } from "./subject.ts";

const keyed = (key, inputHash = "h", extra = {}) => ({ idempotency: { key, inputHash, lasts: 1000 }, ...extra });

conforms((open) => {
  test("a repeat of an idempotency key gives the first job: in a batch, in one commit and later", async () => {
    const { add, counts } = await open();
    const [[first, second], [third]] = await Promise.all([add(keyed("k"), keyed("k")), add(keyed("k"))]);
    expect([second, third, ...(await add(keyed("k")))]).toEqual([first, first, first]);
    expect(await add(keyed("k", "h", { activity: "p.b" }))).not.toEqual([first]);
    expect((await counts()).queued).toBe(2);
  });

  test("other input under a key refuses its whole call, and no other call of the commit", async () => {
    const { store, add, job, counts } = await open();
    const [firstId] = await add(keyed("k"));
    const calls = [
      [job(keyed("new")), job(keyed("k", "other"))],
      [job(keyed("x", "1")), job(keyed("x", "2"))],
      [job(keyed("new", "z"))],
    ];
    const answers = await Promise.all(calls.map((jobs) => store.enqueue(jobs)));
    expect(answers).toMatchObject([{ index: 1, firstId }, { index: 1 }, [{ stage: "ready" }]]);
    expect((await counts()).queued).toBe(2);
  });

  test("a key outlives its job, knows how it ended, and lapses at its time", async () => {
    const { store, add, job, take, succeed, time } = await open();
    const [id] = await add(keyed("k"));
    await succeed(await take());
    await store.remove({ id });
    time.now += 999;
    expect(await store.enqueue([job(keyed("k"))])).toMatchObject([{ id, stage: "succeeded" }]);
    time.now += 1;
    const [next] = await add(keyed("k", "other"));
    expect(next).toBeGreaterThan(id);
  });

  test("any text comes back unchanged from every column that takes users' text", async () => {
    const { store, add, take, fail, time } = await open();
    const unit = fc.oneof(
      fc.constantFrom("\0", "\ud800", "\udfff", "\\", '"', "'", "{", ",", "\n", "NULL", "😀"),
      fc.string({ unit: "binary", maxLength: 2 }),
    );
    for (const text of fc.sample(fc.string({ unit, minLength: 1 }), { seed: 1, numRuns: 25 })) {
      const json = JSON.stringify(text);
      const [id, , other] = await add(
        { input: json, lockKey: text, ...keyed(text) },
        { queue: "other" },
        keyed(`${text}\0`, "h", { queue: "other" }),
      );
      expect(other).not.toBe(id);
      const [claimed] = await take();
      await store.saveStep(claimed, text, json);
      await store.setPluginState(claimed, "p", text, json);
      await store.appendLogs([{ jobId: id, attempt: 1, at: time.now, level: "info", message: text, fields: json }]);
      await fail([claimed], { error: { message: text }, holdKey: false });

      const stored = await store.getJob(id);
      const [line] = await store.listLogs(id, { order: "asc", limit: 1 });
      const found = [
        claimed.input,
        stored.input,
        stored.lockKey,
        line.message,
        line.fields,
        await store.getStep(id, text),
        await store.getPluginState("p", text),
      ];
      expect(found).toEqual(Array(7).fill(json));
      expect(JSON.parse(stored.error).message).toBe(text);
    }
  });

  test("a write that spoils a shared commit fails alone, and its error holds no user's data", async () => {
    const { database, store, job, counts } = await open();
    await database.transaction(({ db }) => db.run(sql`create unique index one_each on jobs (input)`));
    await store.enqueue([job({ input: '"private"' })]);
    const answers = await Promise.allSettled(["1", '"private"', "2"].map((input) => store.enqueue([job({ input })])));
    expect(answers.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
    expect(answers[1].reason.message).not.toContain("private");
    expect((await counts()).queued).toBe(3);
  });

  test("no id is given twice, after a failed commit or by a store that is opened anew", async () => {
    const { store, add, job, another } = await open();
    const spoilt = store.enqueue([job({ input: null })]);
    await expect(spoilt).rejects.toThrow();
    const before = [...(await add({})), ...(await add(...Array(1500).fill({})))];
    await store.cancel({ id: before.at(-1) });
    await store.remove({ id: before.at(-1) });
    const [after] = await (await another()).add({});
    expect(new Set(before).size).toBe(1501);
    expect(after).toBeGreaterThan(Math.max(...before));
  });

  test("a commit gives one notice for each kind of change, however many jobs", async () => {
    const { add, notices, time } = await open();
    const [all] = await Promise.all([add(...Array(150).fill({})), add({ delay: 9 }), add({ delay: 5 })]);
    expect(notices).toHaveLength(3);
    expect(notices).toContainEqual({ type: "due", at: time.now + 5 });
    expect(notices).toContainEqual({
      type: "jobs",
      queue: "q",
      context: "system",
      place: "",
      activity: "p.a",
      stage: "ready",
      count: 150,
      ids: all.slice(0, 100),
      oldest: all[0],
    });
  });
});
