import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import { ended, enqueueAll, files, gatedJob, newQueue, refusal, times } from "./trial.ts";

const node = await shareNode(afterAll, { files });
const authorization = `Bearer ${node.token}`;
const post = (path, body) => node.request("POST", path, body);
const MB = 2 ** 20;

describe("limits", () => {
  const paddedTo = (bytes) => '{"activity":"core.echo"}'.padEnd(bytes);
  const nested = (levels) => "[".repeat(levels) + "]".repeat(levels);

  test("a body of 10 MB is taken, and one byte more is a 413", async () => {
    expect((await post("/jobs", paddedTo(10 * MB))).status).toBe(202);
    expect(refusal(await post("/jobs", paddedTo(10 * MB + 1)), 413)).toContain("10 MB");
  });

  test.each([
    ["announced", { "content-length": 1000 * MB }, 1],
    ["sent in chunks", {}, 11 * MB],
  ])("a larger body that is %s is refused before its end", async (_how, headers, bytes) => {
    const sending = request(`${node.url}/api/v1/jobs`, { method: "POST", headers: { authorization, ...headers } });
    onTestFinished(() => void sending.destroy());
    sending.write(" ".repeat(bytes));
    const [response] = await once(sending, "response");
    expect(response.statusCode).toBe(413);
  });

  test.each([
    ["with its length", `content-length: ${100 * MB}`, (part) => part, ""],
    ["in chunks", "transfer-encoding: chunked", (part) => `${part.length.toString(16)}\r\n${part}\r\n`, "0\r\n\r\n"],
  ])("a client that sends 100 MB %s before it listens still gets the 413", async (_how, header, frame, last) => {
    const socket = connect(Number(new URL(node.url).port), "127.0.0.1").pause();
    onTestFinished(() => void socket.destroy());
    socket.write(
      `POST /api/v1/jobs HTTP/1.1\r\nhost: localhost\r\nauthorization: ${authorization}\r\n${header}\r\n\r\n`,
    );
    const part = Buffer.from(frame(" ".repeat(MB)));
    for (let sent = 0; sent < 100; sent++) if (!socket.write(part)) await once(socket, "drain");
    socket.write(last);
    const [answer] = await once(socket.resume(), "data");
    expect(String(answer)).toMatch(/^HTTP\/1.1 413/);
  });

  test("a batch of 10,000 jobs is taken, and one more is a 413", async () => {
    const job = { activity: "core.echo", queue: await newQueue(node, { enabled: false }) };
    expect(
      new Set(
        await enqueueAll(
          node,
          times(10_000, () => job),
        ),
      ).size,
    ).toBe(10_000);
    expect(refusal(await post("/jobs/batch", { jobs: times(10_001, () => job) }), 413, "jobs")).toContain("10000");
    refusal(await post("/jobs/batch", { jobs: "x".repeat(10_001) }), 422, "jobs");
  });

  test("200 levels of JSON go through a job, and more are refused", async () => {
    expect((await post("/activities/core.echo/jobs?wait=50s", nested(200))).text).toContain(`"output":${nested(200)}`);
    for (const levels of [201, 1_000_000])
      expect(refusal(await post("/jobs", nested(levels)), 400)).toContain("200 levels");
  });

  test("a million faults in one body get a short refusal", async () => {
    const million = `[${"0,".repeat(1_000_000)}0]`;
    expect(refusal(await node.request("PUT", "/queues/a", `{"extensions":${million}}`), 422).length).toBeLessThan(2000);
    expect(refusal(await post("/definitions/apply", `{"documents":${million}}`), 422).length).toBeLessThan(2000);
  });

  test.each([
    ["cut short", '{"activity":', "JSON"],
    ["a file with a stray comma", '{\n  "a": 1,\n}', "line 3 column 1"],
    ["not UTF-8", new Uint8Array([0x22, 0xe9, 0x22]), "UTF-8"],
    ["a number past a double", "1e999", "too large"],
    ["an endless integer", "9".repeat(1001), "1000 digits"],
  ])("a body that is %s is a 400", async (_what, body, words) => {
    expect(refusal(await post("/activities/core.echo/jobs", body), 400)).toContain(words);
  });

  test("a body is read whatever its Content-Type, and after a byte order mark", async () => {
    const headers = { "content-type": "application/x-www-form-urlencoded" };
    expect(
      (await node.request("POST", "/activities/core.echo/jobs?wait=50s", "\ufeff[1]", headers)).body.output,
    ).toEqual([1]);
  });

  test("a body that its client abandons makes no job", async () => {
    const queue = await newQueue(node, { enabled: false });
    const socket = connect(Number(new URL(node.url).port), "127.0.0.1").resume();
    socket.end(
      `POST /api/v1/activities/core.echo/jobs?queue=${queue} HTTP/1.1\r\nhost: localhost\r\nauthorization: ${authorization}\r\ncontent-length: 9\r\n\r\n123`,
    );
    await once(socket, "close");
    await node.run("core.echo");
    expect((await node.get(`/jobs?queue=${queue}`)).items).toEqual([]);
  });
});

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
