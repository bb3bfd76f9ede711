import { createHmac, randomBytes } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { Readable } from "node:stream";
import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { query } from "../../support/database.ts";
import { download, exchange, feed, hook, newProfile, send } from "../../support/hooks.ts";
import { shareNode } from "../../support/node.ts";
import { newToken } from "../../support/visitor.ts";
import { newQueue, refusal } from "../api/trial.ts";
import { converting, env, files, ORDERS, words } from "./project.ts";

const node = await shareNode(afterAll, { files, env, args: ["--max-input", "4"] });
const jobsOf = async (profile) => (await node.get(`/jobs?profile=${profile}`)).items;

async function largeBlobs() {
  if (node.databaseUrl)
    return (await query(node.databaseUrl, "select distinct blob_id from millrace.blob_chunks")).length;
  const folder = join(node.folder, "data/millrace.db.blobs");
  return existsSync(folder) ? readdirSync(folder).length : 0;
}

test("a body past the node's limit, or one that breaks off, makes no job and leaves nothing behind", async () => {
  const name = await newProfile(node);
  const announced = await hook(node, name, Buffer.alloc(4 * 2 ** 20 + 1));
  expect(refusal(announced, 413)).toMatch(/larger than 4 MB.*--max-input/);
  refusal(await hook(node, name, Readable.from(Array(5).fill(Buffer.alloc(2 ** 20)))), 413);
  await eventually(async () => expect(await largeBlobs()).toBe(0));

  const cut = request(`${node.url}/hooks/${name}`, {
    method: "POST",
    headers: { authorization: `Bearer ${node.token}` },
  });
  cut.on("error", () => {}).write(Buffer.alloc(3 * 2 ** 20));
  await eventually(async () => expect(await largeBlobs()).toBe(1));
  cut.destroy();
  await eventually(async () => expect(await largeBlobs()).toBe(0));
  expect(await jobsOf(name)).toEqual([]);
});

test("a webhook is backed up, converted and recorded, with its phase, counts and timings", async () => {
  const name = await newProfile(node, converting);
  const job = await feed(node, `${name}?name=in/a.csv&theirs=1`, ORDERS);
  expect(job).toMatchObject({ state: "succeeded", origin: { profile: name }, output: { phase: "done" } });
  expect((await download(node, job.id, "result")).body).toEqual([
    { id: "00123", total: 3 },
    { id: "A2", total: 2.5 },
  ]);
  const view = await node.get(`/jobs/${job.id}/profile`);
  expect(view).toMatchObject({ profile: name, version: 1, name: "a.csv", size: ORDERS.length, phase: "done" });
  expect(view.counts).toMatchObject({ bytesRead: ORDERS.length, parsed: 2, mapped: 2, bytesWritten: view.result.size });
  expect(Object.keys(view.timings)).toEqual(["parse", "map", "format"]);
  expect(Date.parse(view.backup.expiresAt) - Date.parse(job.endedAt)).toBeCloseTo(30 * 86_400_000, -5);
  expect((await node.get(`/profiles/${name}`)).status).toMatchObject({
    hook: `/hooks/${name}`,
    lastJob: { id: job.id },
  });
});

test("with wait, the answer is the formatted result, a data error, or 202 when the time is up", async () => {
  const name = await newProfile(node, { ...converting, format: { format: "ndjson" }, backup: { days: 0 } });
  const done = await hook(node, `${name}?wait=50s`, ORDERS);
  expect([done.status, done.headers.get("content-type")]).toEqual([200, "application/x-ndjson"]);
  expect(done.text).toBe('{"id":"00123","total":3}\n{"id":"A2","total":2.5}\n');
  expect(refusal(await hook(node, `${name}?wait=50s`, `${ORDERS}A3,many,1`), 422)).toContain(
    "phase map, record 3, line 4",
  );

  const held = await newProfile(node, { queue: await newQueue(node, { enabled: false }) });
  expect(await hook(node, `${held}?wait=10ms`, "a")).toMatchObject({ status: 202, body: { state: "queued" } });
});

test.each([0, 1, 16_385, 262_144, 262_145, 2 ** 20, 3 * 2 ** 20 + 7])(
  "%i bytes of anything pass through, and their backup is the same byte for byte",
  async (size) => {
    const bytes = randomBytes(size);
    const answer = await hook(node, `${await newProfile(node)}?wait=50s`, bytes);
    expect(answer.bytes.equals(bytes)).toBe(true);
    expect((await download(node, answer.headers.get("millrace-job"))).bytes.equals(bytes)).toBe(true);
  },
);

test("neither a backup nor a result can render as a page", async () => {
  const name = await newProfile(node, { parse: words, format: words });
  const headers = { "content-type": "text/html" };
  const { id } = await feed(node, `${name}?name=${encodeURIComponent('ä"\r\nx: 1.html')}`, "<script>", { headers });
  const [backup, result] = [await download(node, id), await download(node, id, "result")];
  expect(backup.headers.get("content-type")).toBe("application/octet-stream");
  expect(backup.headers.get("content-disposition")).toContain("filename*=UTF-8''%C3%A4%22__x%3A%201.html");
  for (const { headers } of [backup, result]) {
    expect(headers.get("content-disposition")).toMatch(/^attachment;/);
    expect(headers.get("content-security-policy")).toContain("sandbox");
    expect(headers.get("x-content-type-options")).toBe("nosniff");
  }
});

test("a hook needs a token, and a trigger sends only to the profiles that it was granted, and sees only its own", async () => {
  const [name, other] = [await newProfile(node), await newProfile(node)];
  const { token } = await newToken(node, "trigger", { activities: [`profile:${name}`] });
  for (const each of [name, "unknown"]) refusal(await hook(node, each, "a", { token: null }), 401);
  for (const each of [other, "unknown"]) refusal(await hook(node, each, "a", { token }), 403);
  refusal(await hook(node, name, "a", { token: (await newToken(node, "viewer")).token }), 403);
  refusal(await hook(node, "unknown", "a"), 404);

  const [own, foreign] = [await send(node, name, "own", { token }), await send(node, name, "foreign")];
  expect((await download(node, own, "backup", { token })).text).toBe("own");
  refusal(await download(node, foreign, "backup", { token }), 404);
});

test("a viewer sees a job's counts, and nothing that a partner sent or that a channel is given", async () => {
  const deliver = [{ channel: "mill.notes", file: "hidden.notes" }];
  const name = await newProfile(node, { ...converting, deliver, codes: { hidden: { a: 1 } } });
  const { id } = await feed(node, `${name}?name=hidden.csv`, `${ORDERS}hidden,hidden,1`);
  const { token } = await newToken(node, "viewer");
  for (const path of [`/jobs/${id}`, `/jobs/${id}/profile`, `/profiles/${name}`, "/profiles"]) {
    const answer = await exchange(node, `/api/v1${path}`, { token });
    expect([answer.status, answer.text.includes("hidden")], path).toEqual([200, false]);
  }
  expect((await download(node, id, "profile", { token })).body).toMatchObject({ phase: "map", counts: { parsed: 3 } });
});

const KEY = randomBytes(24);
const standard = (id, body, timestamp = Math.floor(Date.now() / 1000)) => ({
  "webhook-id": id,
  "webhook-timestamp": String(timestamp),
  "webhook-signature": `v1,${createHmac("sha256", KEY).update(`${id}.${timestamp}.`).update(body).digest("base64")}`,
});
const github = (id, body) => ({
  "x-github-delivery": id,
  "x-hub-signature-256": `sha256=${createHmac("sha256", "hush").update(body).digest("hex")}`,
});

test.each([
  ["standard-webhooks", `whsec_${KEY.toString("base64")}`, standard],
  ["github", "hush", github],
])("%s takes the place of a token, and a redelivery makes no second job", async (scheme, secret, sign) => {
  const name = await newProfile(node, { receive: { channel: "http", verify: { scheme, secret } } });
  expect(JSON.stringify(await node.get(`/profiles/${name}`))).not.toContain(secret);
  const body = randomBytes(400_000);
  const signed = (id, sent = body) => hook(node, name, sent, { token: null, headers: sign(id, body) });
  refusal(await hook(node, name, body), 401);
  refusal(await signed("a", body.subarray(1)), 401);

  const answers = await Promise.all([signed("a"), signed("a"), signed("b")]);
  const ids = [...answers, await signed("a")].map(({ body }) => body.id);
  expect(ids).toEqual([ids[0], ids[0], ids[2], ids[0]]);
  expect((await jobsOf(name)).map(({ id }) => id).sort()).toEqual([ids[0], ids[2]].sort());
});

test("an Idempotency-Key returns the first job of its profile, and refuses another body", async () => {
  const [name, other] = [await newProfile(node), await newProfile(node)];
  const headers = { "idempotency-key": "k" };
  const { id } = await feed(node, name, "a", { headers });
  expect(await send(node, name, "a", { headers })).toBe(id);
  expect(await send(node, other, "a", { headers })).not.toBe(id);
  expect(refusal(await hook(node, name, "b", { headers }), 422)).toContain(`job ${id}`);
});

test("an input over maxInputKb is backed up and breaks its job at once, and a restart ignores the limit", async () => {
  const name = await newProfile(node, { limits: { maxInputKb: 1 } });
  expect((await feed(node, name, "x".repeat(1024))).state).toBe("succeeded");
  const job = await feed(node, name, "x".repeat(1025));
  expect(job).toMatchObject({ state: "broken", attempts: 1 });
  expect(job.error.message).toMatch(/2 KB \(1025 bytes\).*1 KB \(1024 bytes\)/);
  expect((await download(node, job.id)).bytes.length).toBe(1025);
  await node.reach((await node.post(`/jobs/${job.id}/restart`)).id, "succeeded");
});
