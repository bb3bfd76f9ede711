import { afterAll, describe, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import { allPages, ended, enqueueAll, files, gatedJob, newQueue, refusal, spansOf, times, whyIs } from "./trial.ts";

const node = await shareNode(afterAll, { files });
const put = (name, spec, ifMatch = undefined) =>
  node.request("PUT", `/queues/${name}`, spec, ifMatch ? { "if-match": ifMatch } : {});

describe("what a queue does", () => {
  test("standard has the documented defaults", async () => {
    expect((await node.get("/queues/standard")).spec).toEqual({
      enabled: true,
      nodeType: "background",
      threads: { min: 0 },
      retry: { attempts: 3, initialDelay: "1m", factor: 2, maxDelay: "1d" },
      throttle: "system",
      timeout: "15m",
      keep: "7d",
      holdLockKey: { retrying: true, broken: true },
      extensions: [],
    });
  });

  test("a queue for one activity is the default for its jobs, and takes no others", async () => {
    const queue = await newQueue(node, { activity: "trial.typeOf" });
    await newQueue(node, { activity: "trial.typeOf" });
    expect((await node.run("trial.typeOf")).queue).toBe(queue);
    expect((await node.run("trial.typeOf", {}, { queue: "standard" })).queue).toBe("standard");
    const answer = await node.request("POST", "/jobs", { activity: "core.echo", queue });
    expect(refusal(answer, 422, "queue")).toContain("takes only trial.typeOf");
  });

  test("a pause lets the running job end and keeps new ones waiting until the resume", async () => {
    const queue = await newQueue(node, { timeout: "1h" });
    const running = await gatedJob(node, { queue });
    await node.reach(running.id, "running");
    expect((await node.post(`/queues/${queue}/pause`)).spec).toMatchObject({ enabled: false, timeout: "1h" });
    const id = await node.enqueue("core.echo", 1, { queue });
    running.open();
    expect((await ended(node, running.id)).state).toBe("succeeded");
    await node.run("core.echo");
    expect(await node.get(`/jobs/${id}/why`)).toMatchObject({ reason: "queue-paused" });
    await node.post(`/queues/${queue}/resume`);
    expect((await ended(node, id)).state).toBe("succeeded");
  });

  test.each([{ concurrency: 2 }, { threads: { max: 2 } }])(
    "%j lets no more than two jobs run at once",
    async (spec) => {
      const queue = await newQueue(node, spec);
      const ids = await enqueueAll(
        node,
        times(20, () => ({ activity: "trial.span", input: { ms: 20 }, queue })),
      );
      expect((await spansOf(node, ids)).mostAtOnce).toBeLessThanOrEqual(2);
    },
  );

  test("concurrency changes live, and why gives the limit", async () => {
    const queue = await newQueue(node, { concurrency: 1 });
    const [first, second, third] = [
      await gatedJob(node, { queue }),
      await gatedJob(node, { queue }),
      await gatedJob(node, { queue }),
    ];
    await node.reach(first.id, "running");
    await whyIs(node, second.id, "concurrency");
    await put(queue, { concurrency: 2 });
    await node.reach(second.id, "running");
    await put(queue, { concurrency: 1 });
    expect((await whyIs(node, third.id, "concurrency")).message).toContain("at most 1 job at once");
    for (const { open } of [first, second, third]) open();
    expect((await ended(node, third.id)).state).toBe("succeeded");
  });

  test("a job behind busy threads is in the backlog, and one in another queue is not held up", async () => {
    const queue = await newQueue(node, { threads: { max: 1 } });
    const { id, open } = await gatedJob(node, { queue });
    await node.reach(id, "running");
    const ids = await enqueueAll(
      node,
      times(3000, () => ({ activity: "core.echo", queue })),
    );
    expect((await whyIs(node, ids.at(-1), "backlog")).message).toContain("1 thread on each node");
    expect((await node.run("core.echo")).state).toBe("succeeded");
    open();
    await ended(node, ids.at(-1));
  });

  test("a rate lets no more jobs start than its limit, and why says so", async () => {
    const queue = await newQueue(node, { rate: { limit: 3, per: "1h" } });
    const ids = await enqueueAll(
      node,
      times(10, () => ({ activity: "core.echo", queue })),
    );
    for (const id of ids.slice(0, 3)) await ended(node, id);
    expect((await whyIs(node, ids[3], "rate-limited")).message).toContain("at most 3 jobs in 1h");
    expect((await node.get(`/queues/${queue}`)).status.counts).toMatchObject({ succeeded: 3, queued: 7 });
    await put(queue, {});
    expect((await ended(node, ids[9])).state).toBe("succeeded");
  });

  test("a rate holds over every window, not only on average", async () => {
    const queue = await newQueue(node, { rate: { limit: 3, per: "300ms" } });
    const jobs = [];
    // Uneven gaps, which a fixed window or a token bucket would turn into a burst.
    for (const delay of [0, 200, 0, 0, 0, 0, 250, 0, 0, 0, 0, 0])
      jobs.push(await node.run("core.echo", 1, { queue, delay: `${delay}ms` }));
    // A job is granted between its `runAt` and its `startedAt`, however busy the machine is.
    const windows = jobs.slice(3).map(({ startedAt }, index) => Date.parse(startedAt) - Date.parse(jobs[index].runAt));
    expect(Math.min(...windows)).toBeGreaterThanOrEqual(300);
  });

  test("a job in the system queue removes succeeded and cancelled jobs past their keep, and no others", async () => {
    const queue = await newQueue(node, { keep: "1ms" });
    const elsewhere = await node.run("core.echo");
    const broken = await node.run("trial.fail", {}, { queue });
    const [waiting, cancelled] = await enqueueAll(
      node,
      times(2, () => ({ activity: "core.echo", queue, delay: "1h" })),
    );
    await node.request("POST", `/jobs/${cancelled}/cancel`);
    await node.enqueue("core.echo", {}, { queue });
    await eventually(async () => {
      expect((await node.get(`/jobs?queue=${queue}`)).items.map(({ id }) => id)).toEqual([waiting, broken.id]);
      const { items } = await node.get("/jobs?queue=system&activity=system.sweep&state=succeeded");
      expect(items.reduce((sum, { output }) => sum + output.jobs, 0)).toBe(2);
    });
    expect((await node.get(`/jobs/${elsewhere.id}`)).state).toBe("succeeded");
  });
});

describe("a queue as a definition", () => {
  test("each change is a version, and saving the same spec again is none", async () => {
    const saved = await put("versioned", { keep: "1d" });
    expect(saved.body).toMatchObject({ name: "versioned", version: 1, spec: { keep: "1d" }, status: { threads: 0 } });
    expect((await put("versioned", saved.body.spec)).body.version).toBe(1);
    expect((await put("versioned", { timeout: "1s" })).body).toMatchObject({ version: 2, spec: { keep: "7d" } });
    const restored = await node.post("/queues/versioned/versions/1/restore");
    expect([restored.version, restored.spec]).toEqual([3, saved.body.spec]);
    expect(await allPages(node, "/queues/versioned/versions?limit=2")).toMatchObject([
      { version: 3, source: "api", spec: { keep: "1d" } },
      { version: 2, spec: { timeout: "1s" } },
      { version: 1 },
    ]);
    for (const n of ["0", "4", "x"])
      refusal(await node.request("POST", `/queues/versioned/versions/${n}/restore`), 404);
  });

  test("If-Match refuses every kind of change that is based on an old version", async () => {
    const etag = (await put("guarded", {})).headers.get("etag");
    expect((await put("guarded", { keep: "1d" }, etag)).headers.get("etag")).toBe('"2"');
    for (const [method, path] of [
      ["PUT", ""],
      ["DELETE", ""],
      ["POST", "/pause"],
      ["POST", "/versions/1/restore"],
    ]) {
      const answer = await node.request(method, `/queues/guarded${path}`, {}, { "if-match": etag });
      expect(refusal(answer, 412)).toContain("is at version 2, not 1");
    }
    expect((await put("guarded", {}, "*")).body.version).toBe(3);
    refusal(await put("absent", {}, "*"), 412);
    refusal(await put("guarded", {}, "latest"), 400);
  });

  test("of simultaneous saves on one version one wins, and without If-Match all are kept", async () => {
    const queue = await newQueue(node);
    const guarded = await Promise.all(times(8, (n) => put(queue, { concurrency: n + 1 }, '"1"')));
    expect(guarded.map(({ status }) => status).sort()).toEqual([200, ...times(7, () => 412)]);
    const unguarded = await Promise.all(times(6, (n) => put(queue, { concurrency: n + 100 })));
    expect(unguarded.map(({ body }) => body.version).sort()).toEqual([3, 4, 5, 6, 7, 8]);
  });

  test("a queue can be deleted once its jobs are over, and restored from its versions", async () => {
    const queue = await newQueue(node, { enabled: false });
    const id = await node.enqueue("core.echo", 1, { queue });
    refusal(await node.request("DELETE", `/queues/${queue}`), 409);
    await node.post(`/jobs/${id}/cancel`);
    expect((await node.request("DELETE", `/queues/${queue}`)).status).toBe(204);

    refusal(await node.request("GET", `/queues/${queue}`), 404);
    refusal(await node.request("POST", `/queues/${queue}/resume`), 404);
    refusal(await node.request("POST", "/jobs", { activity: "core.echo", queue }), 422, "queue");
    refusal(await node.request("POST", `/jobs/${id}/retry`), 409);
    refusal(await node.request("POST", "/jobs/retry", { state: "cancelled", queue }), 409);
    expect((await node.get(`/jobs?queue=${queue}`)).items).toMatchObject([{ id }]);
    expect((await node.get(`/queues/${queue}/versions`)).items).toMatchObject([{ spec: null }, { version: 1 }]);
    expect((await node.post(`/queues/${queue}/versions/1/restore`)).version).toBe(3);
  });

  test.each(["standard", "system"])("%s can be edited, but not deleted or kept for one activity", async (name) => {
    expect((await put(name, { keep: "2d" })).body.spec.keep).toBe("2d");
    refusal(await node.request("DELETE", `/queues/${name}`), 409);
    refusal(await put(name, { activity: "core.echo" }), 422, "activity");
  });

  test.each(["constructor", "toString", "a.b_c-1"])("%s is a name like any other", async (queue) => {
    refusal(await node.request("GET", `/queues/${queue}`), 404);
    expect((await put(queue, {})).body.status.threads).toBe(0);
    expect((await node.run("core.echo", 1, { queue })).state).toBe("succeeded");
    expect((await node.request("DELETE", `/queues/${queue}`)).status).toBe(204);
  });

  test.each([
    [{ activity: "core.ecko" }, "activity"],
    [{ extensions: ["no.such"] }, "extensions.0"],
    [{ threads: { min: 3, max: 2 } }, "threads.min"],
    [{ threads: { max: 0 } }, "threads.max"],
    [{ retry: { atempts: 3 } }, "retry.atempts"],
    [{ retry: { attempts: 0 } }, "retry.attempts"],
    [{ timeout: "0s" }, "timeout"],
    [{ rate: { limit: 5 } }, "rate.per"],
    [{ keep: "1 week" }, "keep"],
    [{ enabled: "no" }, "enabled"],
  ])("the spec %j is refused, naming %s", async (spec, field) => {
    refusal(await put("faulty", spec), 422, field);
    refusal(await node.request("GET", "/queues/faulty"), 404);
  });

  test("a name that would not fit a path or a log is refused", async () => {
    for (const name of ["a%2Fb", "a%20b", "%00", "-a", "a".repeat(129)]) refusal(await put(name, {}), 422, "name");
  });

  test("pages of queues are newest first, with no gap or repeat while queues are added", async () => {
    const newest = await newQueue(node);
    const names = (await node.get("/queues")).items.map(({ name }) => name);
    expect([names[0], names.at(-1)]).toEqual([newest, "standard"]);
    expect((await allPages(node, "/queues?limit=3", () => newQueue(node))).map(({ name }) => name)).toEqual(names);
  });

  test("the settings have versions too", async () => {
    refusal(await node.request("PUT", "/settings", { keepKeys: "1d" }), 422, "keepKeys");
    expect(await node.put("/settings", { keepIdempotencyKeys: "1d" })).toMatchObject({
      name: "settings",
      version: 2,
      spec: { keepIdempotencyKeys: "1d", requestRate: { limit: 20_000, per: "10s" } },
      status: {},
    });
    expect((await node.post("/settings/versions/1/restore")).spec.keepIdempotencyKeys).toBe("30d");
    expect((await node.get("/settings/versions")).items.map(({ source }) => source)).toEqual([
      "api",
      "api",
      "built-in",
    ]);
  });
});

describe("applying documents", () => {
  const apply = async (documents, force = false) => (await node.post("/definitions/apply", { documents, force })).items;
  const result = async (name, spec, force = false) => (await apply([{ kind: "queue", name, spec }], force))[0].result;
  const keepOf = async (name) => (await node.get(`/queues/${name}`)).spec.keep;

  test("a file creates, changes and goes back", async () => {
    expect(await result("filed", { keep: "1d" })).toBe("created");
    expect(await result("filed", { keep: "1d", enabled: true })).toBe("unchanged");
    expect(await result("filed", { keep: "2d" })).toBe("updated");
    expect(await result("filed", { keep: "1d" })).toBe("updated");
    expect((await node.get("/queues/filed/versions")).items).toMatchObject(times(3, () => ({ source: "file" })));
  });

  test("an edit stands against the old file, conflicts with a changed one, and yields to force", async () => {
    await result("edited", { keep: "1d" });
    await put("edited", { keep: "5d" });
    expect(await result("edited", { keep: "1d" })).toBe("kept");
    expect(await result("edited", { keep: "2d" })).toBe("conflict");
    expect(await keepOf("edited")).toBe("5d");
    expect(await result("edited", { keep: "2d" }, true)).toBe("updated");
    expect(await keepOf("edited")).toBe("2d");
  });

  test("a file that has caught up with an edit can change again", async () => {
    await put("caught-up", { keep: "5d" });
    expect(await result("caught-up", { keep: "1d" })).toBe("conflict");
    expect(await result("caught-up", { keep: "5d" })).toBe("unchanged");
    expect(await result("caught-up", { keep: "1d" })).toBe("updated");
  });

  test("a pause that was taken back is no edit, of a built-in queue either", async () => {
    await result("paused-once", {});
    await node.post("/queues/standard/versions/1/restore");
    for (const name of ["paused-once", "standard"]) {
      await node.post(`/queues/${name}/pause`);
      await node.post(`/queues/${name}/resume`);
      expect(await result(name, { keep: "3d" })).toBe("updated");
    }
  });

  test("a deletion stands against the old file", async () => {
    await result("deleted", {});
    await node.request("DELETE", "/queues/deleted");
    expect(await result("deleted", {})).toBe("kept");
    expect(await result("deleted", {}, true)).toBe("created");
  });

  test("a bad document is reported with its origin, and the others are applied", async () => {
    const items = await apply([
      { kind: "qeue", name: "a", origin: "a.yaml:1" },
      { kind: "queue", name: "b", spec: { keep: 7 }, origin: "a.yaml:5" },
      { kind: "settings", name: "mine" },
      { kind: "queue", name: "good" },
      { kind: "queue", name: "good", spec: { keep: "1d" } },
    ]);
    expect(items).toMatchObject([
      { result: "invalid", message: 'a.yaml:1: kind: "qeue" is unknown. Did you mean "queue"?' },
      { result: "invalid", message: expect.stringContaining("a.yaml:5: keep: must be a duration") },
      { result: "invalid" },
      { result: "created" },
      { result: "invalid", message: expect.stringContaining("twice") },
    ]);
  });

  test("an export, applied, changes nothing", async () => {
    const { items } = await node.get("/definitions");
    expect(items.slice(0, 4).map(({ kind, name }) => `${kind} ${name}`)).toEqual([
      "settings settings",
      "context system",
      "queue standard",
      "queue system",
    ]);
    expect((await apply(items)).map(({ result }) => result)).toEqual(items.map(() => "unchanged"));
  });
});

test("of changes that come at once, the audit has each with the very version that it replaced", async () => {
  const path = "/queues/contested";
  const change = (concurrency) =>
    concurrency % 2
      ? node.put(path, { concurrency })
      : node.post("/definitions/apply", {
          documents: [{ kind: "queue", name: "contested", spec: { concurrency } }],
          force: true,
        });
  await Promise.all([1, 2, 3, 4, 5, 6].map(change));
  const specs = (await node.get(`${path}/versions`)).items.map(({ spec }) => spec.concurrency);
  const { items } = await node.get(`/audit?target=${path}`);
  expect(items.map(({ before, after }) => [after.concurrency, before?.concurrency]).sort()).toEqual(
    specs.map((after, index) => [after, specs[index + 1]]).sort(),
  );
});
