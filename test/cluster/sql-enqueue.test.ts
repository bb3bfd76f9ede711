import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { CHANNEL, unpackNotices } from "../../core/src/store/postgres/notices.ts";
import { eventually } from "../support/client.ts";
import { query } from "../support/database.ts";
import { shareNode, startNode } from "../support/node.ts";
import { checkout } from "../support/runtime.ts";
import { connectCaller } from "./sql-caller.ts";

const files = {
  "plugins/app.ts": `
    import { setTimeout } from "node:timers/promises";
    import { defineActivity, definePlugin, z } from "@millrace/sdk";

    export default definePlugin({
      name: "app",
      activities: {
        mail: defineActivity({ input: z.object({ to: z.email() }), run: () => {} }),
        parent: defineActivity({
          run({ key }, job) {
            job.log.info("ran");
            job.enqueue("core.echo", 1, { idempotencyKey: key });
          },
        }),
        stamp: defineActivity({ run: () => setTimeout(3, Date.now()) }),
      },
    });`,
};

const nodes = { node: await shareNode(afterAll, { files }), deno: await shareNode(afterAll, { files, on: "deno" }) };

describe.each(["node", "deno"])("with a node on %s", (on) => {
  const node = nodes[on];
  const connect = () => connectCaller(node.databaseUrl);
  const status = async (id) => (await node.request("GET", `/jobs/${id}`)).status;
  const counts = async (queue) => (await node.get(`/queues/${queue}`)).status.counts;
  const keyed = (idempotencyKey, input = 1) =>
    node.request("POST", "/jobs", { activity: "core.echo", input, idempotencyKey });

  async function newQueue(spec = {}) {
    const name = randomUUID();
    await node.put(`/queues/${name}`, spec);
    return name;
  }

  async function inOpenTransaction(isolation = "read committed") {
    const caller = await connect();
    await caller.run(`begin isolation level ${isolation}`);
    return caller;
  }

  test.each(["read committed", "repeatable read", "serializable"])(
    "at %s, a job exists only if its transaction commits, and open ones do not hinder each other",
    async (isolation) => {
      const queue = await newQueue();
      const callers = await Promise.all([1, 2, 3].map(() => inOpenTransaction(isolation)));
      const ids = [];
      for (const caller of [...callers, ...callers])
        ids.push(await caller.enqueue("core.echo", "1", { queue, lock_key: queue, idempotency_key: randomUUID() }));
      expect((await node.run("core.echo", 1, { queue, lockKey: queue })).state).toBe("succeeded");
      expect(await status(ids[0])).toBe(404);

      await callers[1].run("rollback");
      await callers[2].run("commit");
      await callers[0].run("commit");
      for (const index of [0, 2, 3, 5]) await node.reach(ids[index], "succeeded");
      expect([await status(ids[1]), await status(ids[4])]).toEqual([404, 404]);
      expect(await counts(queue)).toMatchObject({ scheduled: 0, queued: 0, succeeded: 5 });
    },
  );

  test("a role with the manual's grants can enqueue under any settings, and can do nothing else", async () => {
    const role = `app_${randomUUID().slice(0, 8)}`;
    await query(node.databaseUrl, `create role ${role} login; grant usage on schema millrace to ${role}`);
    const caller = await connectCaller(node.databaseUrl.replace("//millrace@", `//${role}@`));
    for (const input of ["'1'", "'1'::json", "'1'::jsonb"])
      await expect(caller.run(`select millrace.enqueue('core.echo', ${input})`)).rejects.toThrow("permission denied");

    const grants = /```sql\n(grant [^`]+)```/.exec(readFileSync(join(checkout, "docs/sql-enqueue.md"), "utf8"))[1];
    await query(
      node.databaseUrl,
      `revoke usage on schema millrace from ${role}; ${grants.replaceAll("shop_app", role)}`,
    );
    await caller.run(`set search_path = ''; set standard_conforming_strings = off; set extra_float_digits = -3;
      create temporary table jobs (id bigint); create temporary table catalogue (plugin text, manifest text)`);
    const input = String.raw`{"a": [0.30000000000000004, "\\u0000 \""]}`;
    const { id } = (await keyed(role, JSON.parse(input))).body;
    for (const cast of ["", "::json", "::jsonb"]) {
      const call = `select millrace.enqueue('core.echo', $1${cast}, idempotency_key => '${role}') as id`;
      expect(await caller.run(call, [input])).toEqual([{ id }]);
    }
    expect((await node.reach(await caller.enqueue("core.echo"), "succeeded")).output).toBe(null);
    for (const statement of ["select from millrace.jobs", "select millrace.current_spec('queue', 'standard')"])
      await expect(caller.run(statement)).rejects.toThrow("permission denied");
  });

  test("values reach the activity unchanged", async () => {
    const values = String.raw`["\u0000\ud800",8202522731445525542,1e+300]`;
    const id = await (await connect()).enqueue("core.echo", values.replaceAll(",", ",\n "));
    expect((await node.request("GET", `/jobs/${id}?wait=50s`)).text).toContain(`"output":${values}`);
  });

  test("a pattern is left to the activity's own schema, which breaks the job", async () => {
    const job = await node.reach(await (await connect()).enqueue("app.mail", '{"to": "nobody"}'), "broken");
    expect(job).toMatchObject({ attempts: 1, error: { message: expect.stringContaining("input.to") } });
  });

  test("jobs of one lock key run in order, ahead of one that is posted after the commit", async () => {
    const key = randomUUID();
    const caller = await inOpenTransaction();
    const ids = [];
    for (const priority of [-2, 0, 2, 1]) ids.push(await caller.enqueue("app.stamp", "1", { lock_key: key, priority }));
    await caller.run("commit");
    // As if the notice of the commit were still on its way.
    const [{ id }] = await caller.run(
      `insert into millrace.jobs (id, stage, queue, activity, priority, lock_key, created_at, run_at, input)
       select nextval('millrace.ids'), 'scheduled', 'standard', activity, 0, lock_key, run_at, run_at, input
       from millrace.jobs where id = $1 returning id`,
      [ids[3]],
    );
    await caller.run(
      "insert into millrace.job_counts values ('scheduled', 'standard', 'app.stamp', 'system', 0, '', -$1::bigint, 1)",
      [id],
    );
    ids.push(id, await node.enqueue("app.stamp", 1, { lockKey: key, priority: 2 }));
    const stamps = await Promise.all(ids.map(async (each) => (await node.reach(each, "succeeded")).output));
    expect(stamps).toEqual(stamps.toSorted());
  });

  test("thousands of jobs in one commit are counted, explained and announced", async () => {
    const queue = await newQueue({ enabled: false });
    const stream = await fetch(`${node.url}/api/v1/events`, { headers: { authorization: `Bearer ${node.token}` } });
    const caller = await connect();
    const rows = await caller.run(
      `select millrace.enqueue('core.echo', to_json(n), $1, delay => n % 2 * interval '1 day') as id
       from generate_series(1, 5000) as n`,
      [queue],
    );
    const announced = { scheduled: 0, queued: 0 };
    let text = "";
    for await (const chunk of stream.body.pipeThrough(new TextDecoderStream())) {
      const lines = (text + chunk).split("\n");
      text = lines.pop();
      for (const line of lines.filter((each) => each.includes('"changes"')))
        for (const change of JSON.parse(line.slice(6)).changes)
          if (change.queue === queue) announced[change.state] += change.count;
      if (announced.scheduled >= 5000 && announced.queued >= 2500) break;
    }
    expect(announced).toEqual({ scheduled: 5000, queued: 2500 });
    expect(await counts(queue)).toMatchObject({ scheduled: 2500, queued: 2500 });
    expect(await caller.run("select from millrace.job_counts where shard < 0")).toEqual([]);
    expect((await node.get(`/jobs/${rows[0].id}/why`)).reason).toBe("delayed");
    expect((await node.get(`/jobs/${rows[1].id}/why`)).reason).toBe("queue-paused");
  });

  test("whoever meets an uncommitted key fails alone, and gets its job after the commit", async () => {
    const key = randomUUID();
    const caller = await inOpenTransaction();
    const id = await caller.enqueue("core.echo", "1", { idempotency_key: key });
    const other = await connect();
    const spared = randomUUID();
    const jobs = [spared, key].map((idempotencyKey) => ({ activity: "core.echo", input: 1, idempotencyKey }));
    const [single, batch, bySql, ...others] = await Promise.all([
      keyed(key),
      node.request("POST", "/jobs/batch", { jobs }),
      other.enqueue("core.echo", "1", { idempotency_key: key }).catch((error) => error),
      ...Array.from({ length: 20 }, () => keyed(randomUUID())),
    ]);
    for (const answer of [single, batch])
      expect(answer).toMatchObject({ status: 409, body: { detail: expect.stringContaining(key) } });
    expect(bySql).toMatchObject({ code: "55P03", column: "idempotency_key" });
    expect(others.map((answer) => answer.status)).toEqual(Array(20).fill(202));
    expect((await keyed(spared, "other input")).status).toBe(202);

    await caller.run("commit");
    expect((await keyed(key)).body.id).toBe(id);
    expect(await other.enqueue("core.echo", "1", { idempotency_key: key })).toBe(id);
  });

  test("a job whose child meets an uncommitted key succeeds once that transaction has ended", async () => {
    const key = randomUUID();
    const caller = await inOpenTransaction();
    await caller.enqueue("core.echo", "1", { idempotency_key: key });
    const parent = await node.enqueue("app.parent", { key });
    await eventually(async () => expect((await node.get(`/jobs/${parent}/logs`)).items).toHaveLength(1));
    expect((await node.run("core.echo")).state).toBe("succeeded");
    expect((await node.get(`/jobs/${parent}`)).endedAt).toBe(null);
    await caller.run("rollback");
    expect((await node.reach(parent, "succeeded")).attempts).toBe(1);
    expect((await node.get(`/jobs/${(await keyed(key)).body.id}`)).parentId).toBe(parent);
  });

  test("callers that race with each other and with HTTP for the same keys make one job of each", async () => {
    const queue = await newQueue();
    const keys = Array.from({ length: 30 }, () => randomUUID());
    const bySql = async () => {
      const caller = await connect();
      const enqueue = (key) => caller.enqueue("core.echo", "1", { queue, idempotency_key: key, lock_key: queue });
      const ids = [];
      for (const key of keys) ids.push(await eventually(() => enqueue(key)));
      return ids;
    };
    const byHttp = async () => {
      const ids = [];
      for (const idempotencyKey of keys)
        ids.push(await node.enqueue("core.echo", 1, { queue, idempotencyKey, lockKey: queue }));
      return ids;
    };
    const [first, ...rest] = await Promise.all([byHttp(), byHttp(), bySql(), bySql(), bySql(), bySql()]);
    for (const ids of rest) expect(ids).toEqual(first);
    await eventually(async () => expect(await counts(queue)).toMatchObject({ scheduled: 0, queued: 0, succeeded: 30 }));
    expect(node.printed.stdout).not.toContain('"level":"error"');
  });
});

test("an expired key is used again, and replacing it holds up neither a removal nor the sweep", async () => {
  const node = await startNode();
  const caller = await connectCaller(node.databaseUrl);
  const first = await node.run("core.echo", 1, { idempotencyKey: "k" });
  await node.run("core.echo", 1, { idempotencyKey: "swept" });
  await caller.run("update millrace.idempotency_keys set created_at = created_at - 31 * 86400000::bigint");
  await caller.run("begin");
  const second = await caller.enqueue("core.echo", "2", { idempotency_key: "k" });
  expect(second).not.toBe(first.id);

  expect((await node.request("DELETE", `/jobs/${first.id}`)).status).toBe(204);
  expect((await node.request("POST", "/jobs", { activity: "core.echo", idempotencyKey: "k" })).status).toBe(409);
  await node.put("/queues/spare", { keep: "1ms" });
  await eventually(async () => {
    const { items } = await node.get("/jobs?queue=system&state=succeeded");
    expect(items.at(-1).output.idempotencyKeys).toBe(1);
  });
  await caller.run("commit");
  expect(await node.enqueue("core.echo", 2, { idempotencyKey: "k" })).toBe(second);
});

test("a commit sends one wake-up, and if no node is there to hear it, the next takes up the jobs", async () => {
  const first = await startNode();
  await first.stop();
  const caller = await connectCaller(first.databaseUrl);
  const heard = [];
  caller.client.on("notification", ({ payload }) => heard.push(unpackNotices("a node", payload)));
  await caller.run(`listen ${CHANNEL}`);
  const [{ id }] = await caller.run("select millrace.enqueue('core.echo', '7') as id from generate_series(1, 3)");
  expect(heard).toEqual([[{ type: "due", at: 0 }]]);
  expect((await (await startNode({ folder: first.folder })).reach(id, "succeeded")).output).toBe(7);
});
