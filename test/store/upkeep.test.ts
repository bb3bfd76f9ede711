import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { MIGRATIONS, migrate } from "../../core/src/store/migrate.ts";
import * as schema from "../../core/src/store/schema.ts";
import { conforms, ids } from "./subject.ts";

conforms((open) => {
  test("a sweep removes what has outlived its time, with its trail, and leaves broken jobs", async () => {
    const { database, store, add, take, succeed, fail, stage, time } = await open();
    const all = await add({ idempotency: { key: "k", inputHash: "h", lasts: 5000 } }, {}, {}, {});
    const [done, broken, recent] = await take({ limit: 3 });
    await store.saveStep(done, "s", "1");
    await store.appendLogs([{ jobId: done.id, attempt: 1, at: 1, level: "info", message: "m", fields: null }]);
    await Promise.all([succeed([done]), fail([broken]), store.cancel({ id: all[3] })]);
    const retention = { jobs: new Map([["q", 1000]]), idempotencyKeys: 5000 };

    time.now += 999;
    await succeed([recent]);
    expect(await store.hasExpired(retention)).toBe(false);
    time.now += 1;
    expect(await store.hasExpired(retention)).toBe(true);
    expect(await store.sweep(retention)).toEqual({ jobs: 2, keys: 0 });
    expect(await Promise.all(all.map(stage))).toEqual([undefined, "broken", "succeeded", undefined]);
    const trail = sql`select 1 from job_logs union all select 1 from job_steps`;
    expect(await database.read(({ db }) => db.values(trail))).toEqual([]);
    time.now += 4000;
    expect(await store.sweep(retention)).toEqual({ jobs: 1, keys: 1 });
  });

  test("a sweep leaves a job for as long as a child of it is unfinished or broken", async () => {
    const { store, add, job, take, succeed, fail, stage, time } = await open();
    const [parent] = await add({});
    await succeed(await take(), { children: [job({ parentId: parent })] });
    const [child] = await take();
    await fail([child]);
    time.now += 10;
    const retention = { jobs: new Map([["q", 5]]), idempotencyKeys: 5 };
    expect([await store.hasExpired(retention), await store.sweep(retention)]).toEqual([false, { jobs: 0, keys: 0 }]);
    await store.cancel({ id: child.id });
    await store.sweep(retention);
    expect([await stage(parent), await stage(child.id)]).toEqual([undefined, "cancelled"]);
  });

  test("an action by filter goes in batches, and leaves the jobs that came after it began", async () => {
    const { store, add, counts } = await open();
    await add(...Array(2500).fill({}), { activity: "p.b" });
    const upTo = await store.newestJobId();
    await add({});
    const batches = [];
    for (let after = 0; after !== undefined; ) {
      const { count, last } = await store.cancel({ filter: { state: "queued", activity: "p.a" }, after, upTo });
      batches.push(count);
      after = last;
    }
    expect(batches).toEqual([1000, 1000, 500]);
    expect(await counts()).toMatchObject({ cancelled: 2500, queued: 2 });
  });

  test("a filtered list pages through all lanes, newest first", async () => {
    const { store, add } = await open();
    const kinds = Array.from({ length: 60 }, (_, n) => ({
      priority: (n % 5) - 2,
      activity: n % 3 ? "p.a" : "p.b",
      queue: n % 4 ? "q" : "r",
      delay: n % 2,
    }));
    const all = await add(...kinds);
    const listed = [];
    for (
      let page = await store.listJobs({ queue: "q" }, 7);
      page.length > 0;
      page = await store.listJobs({ queue: "q" }, 7, listed.at(-1))
    ) {
      listed.push(...ids(page));
    }
    expect(listed).toEqual(all.filter((_, n) => n % 4).reverse());
  });

  test("of two saves of one version of a definition, one wins", async () => {
    const { store } = await open();
    const save = (version, spec) => store.saveDefinition({ kind: "queue", name: "q", version, spec, source: "api" });
    expect(await Promise.all([save(1, '"a"'), save(1, '"b"'), save(2, null)])).toEqual([true, false, true]);
    expect(await store.latestDefinitions("queue")).toMatchObject([{ version: 2, spec: null }]);
    expect(await store.definitionVersions({ kind: "queue", name: "q" }, 10, 2)).toMatchObject([{ spec: '"a"' }]);
  });

  test("a name belongs to one live lease", async () => {
    const { store, join, time } = await open();
    expect(await join("a", 1)).toBeUndefined();
    time.now += 300;
    expect(await join("a", 2)).toMatchObject({ lease: 1, silentFor: 300 });
    expect(await join("a", 2, { replaces: 1 })).toBeUndefined();
    expect(await store.listNodes()).toMatchObject([{ name: "a", lease: 2 }]);
  });

  test("the catalogue keeps an activity for as long as another live node offers it", async () => {
    const { store, join } = await open();
    const publish = async (node, ...names) => {
      const manifest = JSON.stringify({
        activities: Object.fromEntries(names.map((name) => [name, {}])),
        extensions: {},
      });
      await store.publishPlugins(node, [{ plugin: "p", manifest }]);
      return Object.keys(JSON.parse((await store.listCatalogue())[0].manifest).activities);
    };
    await publish("old", "p.old", "p.gone");
    await join("old", 1, { profile: '{"activities":["p.old"],"extensions":[]}' });
    expect(await publish("new", "p.new")).toEqual(["p.old", "p.new"]);
    expect(await publish("old", "p.new")).toEqual(["p.new"]);
  });

  test("the migrations make every column that the schema names", async () => {
    const { database } = await open();
    for (const table of Object.values(schema))
      expect(await database.read(({ db }) => db.select().from(table))).toEqual([]);
  });

  test("a migration runs once, a failing one leaves nothing, and an older release refuses the result", async () => {
    const { database, add, stage } = await open();
    const [id] = await add({});
    const failing = () => ["create table extra (a text)", "not sql"];
    await expect(migrate(database, [...MIGRATIONS, failing])).rejects.toThrow();
    const newer = [...MIGRATIONS, () => ["create table extra (a text)"]];
    await migrate(database, newer);
    await migrate(database, newer);
    await expect(migrate(database)).rejects.toThrow(/newer release/);
    expect(await stage(id)).toBe("ready");
  });
});
