import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { gzipSync } from "node:zlib";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { enqueueAll, newQueue, refusal, times } from "../api/trial.ts";
import { cappedNode, head, MB, newCaller, open } from "./capped.ts";

const node = await cappedNode(afterAll);
const authorization = `Bearer ${node.token}`;
const post = (path, body) => node.request("POST", path, body);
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
  socket.write(`POST /api/v1/jobs HTTP/1.1\r\nhost: localhost\r\nauthorization: ${authorization}\r\n${header}\r\n\r\n`);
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
  expect((await node.request("POST", "/activities/core.echo/jobs?wait=50s", "\ufeff[1]", headers)).body.output).toEqual(
    [1],
  );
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

test.each([
  ["values", 2_000_000, (count) => `[${"{},".repeat(count - 2)}0]`],
  ["different keys", 100_000, (count) => `{${times(count, (n) => `"k${n}":0`)}}`],
  ["numbers past 2^53", 100_000, (count) => `[${times(count, (n) => (n % 2 ? "9007199254740993" : "1e19"))}]`],
])(
  "a body with the most %s is taken, under an idempotency key too, and one more is a 413",
  async (what, most, make) => {
    const path = `/activities/core.echo/jobs?delay=1d&idempotencyKey=${encodeURIComponent(what)}`;
    expect((await post(path, make(most))).status).toBe(202);
    expect(refusal(await post(path, make(most + 1)), 413)).toContain(`${most} ${what}`);
  },
);

test("a compressed body is a 415, and is not unpacked", async () => {
  const bomb = gzipSync(Buffer.concat(times(10, () => gzipSync(Buffer.alloc(10 * MB)))));
  const answer = await node.request("POST", "/jobs", bomb, { "content-encoding": "gzip, gzip" });
  expect(refusal(answer, 415)).toContain("uncompressed");
});

test("a body that comes a byte to a chunk is read whole", async () => {
  const text = "x".repeat(300_000);
  const chunks = [...JSON.stringify(text)].map((byte) => `1\r\n${byte}\r\n`).join("");
  const first = head(
    "POST /api/v1/activities/core.echo/jobs?wait=50s",
    node.token,
    "transfer-encoding: chunked",
    "connection: close",
  );
  expect(await (await open(node, `${first}${chunks}0\r\n\r\n`)).closed).toContain(`"output":"${text}"`);
});

test("a client that asks first is told to send its body only if that will be read", async () => {
  const asking = (token, bytes) =>
    open(node, head("POST /api/v1/jobs", token, "expect: 100-continue", `content-length: ${bytes}`));
  const viewer = await newCaller(node, "viewer");
  for (const [token, bytes, status] of [
    ["wrong", 24, 401],
    [viewer.token, 24, 403],
    [node.token, 11 * MB, 413],
  ]) {
    const peer = await asking(token, bytes);
    await eventually(() => expect(peer.heard).toMatch(new RegExp(`^HTTP/1.1 ${status}`)));
  }
  const peer = await asking(node.token, 24);
  await eventually(() => expect(peer.heard).toMatch(/^HTTP\/1.1 100/));
  peer.socket.write('{"activity":"core.echo"}');
  await eventually(() => expect(peer.heard).toContain("HTTP/1.1 202"));
});

test("a caller who is not known may send 16 KB", async () => {
  const answer = await fetch(`${node.url}/api/v1/sign-in`, {
    method: "POST",
    headers: { origin: node.url },
    body: " ".repeat(16 * 1024 + 1),
  });
  expect([answer.status, (await answer.json()).detail]).toEqual([413, expect.stringContaining("16 KB")]);
});

test("headers past 16 KB are a 431", async () => {
  const peer = await open(node, head("GET /api/v1/jobs", node.token, `x-padding: ${"x".repeat(16 * 1024)}`));
  expect(await peer.closed).toMatch(/^HTTP\/1.1 431/);
});

test("forty bodies of 10 MB that are sent at once are all taken", async () => {
  const body = paddedTo(10 * MB);
  const answers = await Promise.all(times(40, () => post("/jobs", body)));
  expect(answers.map(({ status }) => status)).toEqual(times(40, () => 202));
});
