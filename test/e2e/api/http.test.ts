import { once } from "node:events";
import { request } from "node:http";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import { ended, enqueueAll, files, gatedJob, newQueue, refusal, times } from "./trial.ts";

const node = await shareNode(afterAll, { files });
const authorization = `Bearer ${node.token}`;

describe("outside the API", () => {
  test("health, readiness and the page need no token", async () => {
    for (const path of ["/healthz", "/readyz"]) expect((await fetch(node.url + path)).status).toBe(200);
    const page = await fetch(node.url);
    expect(page.headers.get("content-security-policy")).toContain("default-src 'self'");
    expect(page.headers.get("cache-control")).toBe("no-cache");
    const [asset] = /\/assets\/[^"]+\.js/.exec(await page.text());
    expect((await fetch(node.url + asset)).headers.get("cache-control")).toContain("immutable");
  });

  test.each(["/assets/gone.js", "/..%2f..%2fpackage.json", "/%00", "/%zz", `/${"a".repeat(5000)}`])(
    "a path that names no file is a 404 that is not cached (%#)",
    async (path) => {
      const answer = await fetch(node.url + path);
      expect([answer.status, answer.headers.get("cache-control")]).toEqual([404, "no-cache"]);
    },
  );

  test("an unknown path or method of the API is a 404 that points to its description", async () => {
    expect(refusal(await node.request("GET", "/job"), 404)).toContain("openapi.json");
    expect(refusal(await node.request("PATCH", "/jobs"), 404)).toContain("PATCH");
  });

  test("/metrics needs the token, and counts jobs and attempts in Prometheus's format", async () => {
    expect((await fetch(`${node.url}/metrics`)).status).toBe(401);
    const queue = await newQueue(node);
    for (const activity of ["core.echo", "core.echo", "trial.fail"]) await node.run(activity, {}, { queue });
    await node.post(`/queues/${queue}/pause`);
    const answer = await fetch(`${node.url}/metrics`, { headers: { authorization } });
    expect(answer.headers.get("content-type")).toContain("text/plain; version=0.0.4");
    expect((await answer.text()).split("\n")).toEqual(
      expect.arrayContaining([
        "# TYPE millrace_attempts_total counter",
        `millrace_jobs{queue="${queue}",state="succeeded"} 2`,
        `millrace_jobs{queue="${queue}",state="broken"} 1`,
        `millrace_queue_paused{queue="${queue}"} 1`,
        `millrace_attempts_total{queue="${queue}",activity="core.echo",outcome="succeeded"} 2`,
        `millrace_attempts_total{queue="${queue}",activity="trial.fail",outcome="failed"} 1`,
        "millrace_plugins_failed 0",
        expect.stringMatching(/^millrace_threads [1-9]/),
      ]),
    );
  });
});

describe("the event stream", () => {
  /** The events so far, from `ready` on; the list grows. */
  async function listen() {
    const listening = request(`${node.url}/api/v1/events`, { headers: { authorization } }).end();
    onTestFinished(() => void listening.destroy());
    const [response] = await once(listening, "response");
    expect(response.headers["content-type"]).toBe("text/event-stream");
    const events = [];
    let rest = "";
    response.setEncoding("utf8").on("data", (text) => {
      const blocks = (rest + text).split("\n\n");
      rest = blocks.pop();
      for (const [, name, data] of blocks.join("\n").matchAll(/^event: (.*)\ndata: (.*)$/gm))
        events.push({ name, ...JSON.parse(data) });
    });
    await eventually(() => expect(events[0]?.node).toEqual(expect.any(String)));
    const changesOf = (queue) =>
      events.flatMap(({ changes = [] }) => changes).filter((change) => change.queue === queue);
    return { events, changesOf };
  }

  test("it tells of a definition, and of each state of a job", async () => {
    const { events, changesOf } = await listen();
    const queue = await newQueue(node);
    const { id, open } = await gatedJob(node, { queue });
    await node.reach(id, "running");
    open();
    await ended(node, id);
    await node.request("DELETE", `/jobs/${id}`);
    const change = (state) => ({ queue, activity: "trial.gate", state, count: 1, ids: [id] });
    await eventually(() => expect(changesOf(queue).slice(-3)).toEqual(["running", "succeeded", "removed"].map(change)));
    expect(changesOf(queue)[0]).toMatchObject({ state: "queued", ids: [id] });
    expect(events).toContainEqual({ kind: "queue", name: queue });
  });

  test("it counts a flood of jobs exactly, in few events", async () => {
    const queue = await newQueue(node);
    const { changesOf } = await listen();
    await enqueueAll(
      node,
      times(3000, () => ({ activity: "core.echo", queue })),
    );
    const successes = () => changesOf(queue).filter(({ state }) => state === "succeeded");
    await eventually(() => expect(successes().reduce((sum, { count }) => sum + count, 0)).toBe(3000));
    expect(successes().length).toBeLessThan(300);
    expect(Math.max(...changesOf(queue).map(({ ids }) => ids.length))).toBe(100);
  });
});
