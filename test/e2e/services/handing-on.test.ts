import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import { makeProject } from "../../support/project.ts";
import { act, cyclesOf, shows } from "./project.ts";

const plugin = `
import { setTimeout as sleep } from "node:timers/promises";

async function stay(job) {
  job.progress("listed");
  while (!job.signal.aborted) await sleep(25);
}

export default {
  name: "lister",
  activities: {
    list: {
      async run({ queue, items, pages = 1, stray, fail }, job) {
        for (let page = (await job.state.get(queue)) ?? 0; page < pages; page++) {
          for (let item = 0; item < items; item++) job.enqueue("core.echo", { page, item }, { queue, delay: "1h" });
          if (stray) job.enqueue("lister.none");
          if (fail) throw new Error("no luck");
          await job.state.set(queue, page + 1);
        }
        await stay(job);
      },
    },
    announce: {
      async run(_input, job) {
        job.mail({ to: "ann@example.com", subject: "Seen", text: "one" });
        job.startFlow("follow");
        await stay(job);
      },
    },
    bulky: {
      async run(_input, job) {
        for (let turn = 0; turn < 2; turn++) {
          for (let mail = 0; mail < 5001; mail++) job.mail({ to: "ann@example.com", subject: "Bulky", text: "x", key: "one" });
          await job.state.set("bulky", turn);
        }
        await stay(job);
      },
    },
    position: { run: async ({ queue }, job) => (await job.state.get(queue)) ?? 0 },
  },
};`;

const node = await shareNode(afterAll, {
  folder: makeProject({ "plugins/lister.ts": plugin }, afterAll),
  env: { MILLRACE_SECRET_KEY: "k".repeat(40) },
});

/** A service, with a queue of its name for what it lists. */
async function list(queue, input, more = {}) {
  await node.put(`/queues/${queue}`, {});
  await node.put(`/services/${queue}`, { activity: "lister.list", input: { queue, ...input }, ...more });
}
const listed = async (queue) => (await node.get(`/queues/${queue}`)).status.counts.scheduled;
const position = async (queue) => (await node.run("lister.position", { queue })).output;
const failed = (sid, message) => shows(node, sid, { lastError: { message: expect.stringMatching(message) } });

async function stop(sid) {
  await act(node, sid, "stop");
  await shows(node, sid, "stopped");
}

test("a continuous service's jobs are committed while it runs, before its position, and once", async () => {
  await list("steady", { items: 300, pages: 4 });
  await shows(node, "steady", { state: "running", text: "listed" });
  expect([await listed("steady"), await position("steady")]).toEqual([1200, 4]);
  await stop("steady");
  expect(await listed("steady")).toBe(1200);
  expect(await cyclesOf(node, "steady")).toMatchObject([{ state: "succeeded" }]);
});

test("so are its mails and runs", async () => {
  await node.put("/flows/follow", { steps: { only: { activity: "core.echo" } } });
  await node.put("/services/herald", { activity: "lister.announce" });
  await eventually(async () => {
    expect((await node.get("/mail")).items).toMatchObject([{ subject: "Seen", state: "pending" }]);
    expect((await node.get("/runs?flow=follow")).items).toMatchObject([{ state: "succeeded" }]);
  });
  await shows(node, "herald", "running");
  await stop("herald");
});

test("what has been committed no longer counts toward a job's limits", async () => {
  await node.put("/services/bulky", { activity: "lister.bulky" });
  await shows(node, "bulky", { text: "listed", lastError: null });
  await stop("bulky");
});

test("a job that is refused fails the cycle, and its position stays behind it", async () => {
  await list("astray", { items: 2, stray: true });
  await failed("astray", /job\.enqueue was refused.*lister\.none/);
  await stop("astray");
  expect([await listed("astray"), await position("astray")]).toEqual([0, 0]);
});

test("what it added before an error stands, unless it has an interval", async () => {
  await list("shaky", { items: 2, fail: true });
  await list("hourly", { items: 2, fail: true }, { every: "1h" });
  for (const sid of ["shaky", "hourly"]) {
    await failed(sid, /no luck/);
    await stop(sid);
  }
  expect(await listed("shaky")).toBeGreaterThanOrEqual(2);
  expect(await listed("hourly")).toBe(0);
});

test("a cycle that returns because it was stopped keeps the jobs that it has enqueued", async () => {
  await list("cut", { items: 3 }, { every: "1h" });
  await shows(node, "cut", { text: "listed" });
  expect(await listed("cut")).toBe(0);
  await stop("cut");
  expect([await listed("cut"), await position("cut")]).toEqual([3, 1]);
});

test("while the system queue is paused, a service and a mail say that they wait for it", async () => {
  const paused = expect.stringContaining('The queue "system" is paused');
  await node.post("/queues/system/pause");
  await node.put("/settings", { smtp: "smtp://ann:hush-hush@127.0.0.1:1" });
  await shows(node, "LogRotate", { state: "waiting-to-run", reason: paused });
  expect((await node.get("/mail")).items[0].why).toEqual(paused);
  const { smtp } = (await node.get("/settings")).spec;
  expect(smtp).toMatchObject({ host: "127.0.0.1", port: 1, user: "ann", password: { secret: expect.any(String) } });
  expect(JSON.stringify([smtp, await node.get("/audit")])).not.toContain("hush-hush");
  await node.put("/settings", {});
  await node.post("/queues/system/resume");
  await shows(node, "LogRotate", { reason: null });
});
