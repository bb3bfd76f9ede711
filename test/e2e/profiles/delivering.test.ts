import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createClient } from "@libsql/client/sqlite3";
import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { download, feed, newProfile, send } from "../../support/hooks.ts";
import { shareNode } from "../../support/node.ts";
import { startPartner } from "../../support/partner.ts";
import { writeFiles } from "../../support/project.ts";
import { refusal, whyIs } from "../api/trial.ts";
import { shows } from "../services/project.ts";
import { converting, env, files, ORDERS, words } from "./project.ts";

const node = await shareNode(afterAll, { files, env });
const inProject = (...path) => join(node.folder, ...path);
const soon = { initialDelay: "10ms", factor: 1 };
const jobsOf = async (profile) => (await node.get(`/jobs?profile=${profile}`)).items.toReversed();
const gated = { parse: { format: "ndjson" }, map: { activity: "mill.gate" } };
const gate = (name) => ({
  input: JSON.stringify({ file: inProject(name) }),
  open: () => writeFileSync(inProject(name), ""),
});

test("a retry repeats no delivery that succeeded, and sends the same bytes under the same key", async () => {
  const partner = await startPartner((_request, number) => ({ status: number === 3 || number === 4 ? 503 : 200 }));
  const name = await newProfile(node, {
    parse: words,
    map: { fields: { word: "word", luck: "=$random()" } },
    deliver: [
      { channel: "http", url: `${partner.url}/all` },
      { channel: "http", url: `${partner.url}/{record.word}`, per: "record" },
      { channel: "folder", directory: "out", name: "{jobId}.json" },
    ],
    retry: soon,
  });
  const job = await feed(node, name, "a b c");
  expect(job).toMatchObject({ state: "succeeded", attempts: 3, output: { counts: { parsed: 3, delivered: 5 } } });
  const { requests } = partner;
  expect(requests.map(({ url }) => url)).toEqual(["/all", "/a", "/b", "/b", "/b", "/c"]);
  expect(new Set(requests.map(({ headers }) => headers["idempotency-key"])).size).toBe(4);
  expect(new Set(requests.map(({ body, headers }) => body + headers["idempotency-key"])).size).toBe(4);
  expect(readFileSync(inProject("out", `${job.id}.json`), "utf8")).toBe(requests[0].body);
  const { items } = await node.get(`/jobs/${job.id}/attempts`);
  expect(items.at(-1).error.message).toMatch(/^phase deliver: deliver.1 \(http\), record 2 of the result: .*503/);
});

test("the bytes written are those of each record's document, where there is no one result", async () => {
  const partner = await startPartner(() => ({ status: 200 }));
  const name = await newProfile(node, {
    parse: words,
    deliver: [{ channel: "http", url: partner.url, per: "record" }],
  });
  const { output } = await feed(node, name, "a bb ccc");
  const sent = partner.requests.map(({ body }) => body).join("");
  expect(output.counts).toMatchObject({ delivered: 3, bytesWritten: sent.length });
});

test("by default a failed delivery is tried again in seconds, and a hopeless one breaks the job", async () => {
  const partner = await startPartner(({ body }) => ({ status: Number(body) }));
  const name = await newProfile(node, { deliver: [{ channel: "http", url: partner.url }] });
  expect(await feed(node, name, "404")).toMatchObject({ state: "broken", attempts: 1, progress: { phase: "deliver" } });
  const waiting = await node.reach(await send(node, name, "500"), "scheduled");
  expect(Date.parse(waiting.runAt) - Date.parse(waiting.createdAt)).toBeLessThan(50_000);
  await node.post(`/jobs/${waiting.id}/cancel`);
});

test("the store gets nothing of a faulty input, and its transaction is not repeated by a retry", async () => {
  const database = createClient({ url: pathToFileURL(inProject("shop.db")).href });
  await database.execute("create table orders (id text, total real)");
  const partner = await startPartner((_request, number) => ({ status: number === 1 ? 500 : 200 }));
  const store = { channel: "sql", file: "shop.db", table: "orders" };
  const name = await newProfile(node, {
    ...converting,
    store,
    deliver: [{ channel: "http", url: partner.url }],
    retry: soon,
  });
  expect((await feed(node, name, `${ORDERS}A3,x,1`)).state).toBe("broken");
  expect(await feed(node, name, ORDERS)).toMatchObject({
    attempts: 2,
    output: { counts: { stored: 2, delivered: 1 } },
  });
  expect((await database.execute("select id from orders")).rows.map(({ id }) => id)).toEqual(["00123", "A2"]);
  database.close();
});

test("a secret typed into a channel's options is stored apart, and reaches the channel in any context", async () => {
  await node.put("/contexts/bare", {});
  const name = await newProfile(node, {
    context: "bare",
    deliver: [{ channel: "mill.notes", file: "keyed", key: "open sesame" }],
  });
  expect(JSON.stringify(await node.get(`/profiles/${name}`))).not.toContain("sesame");
  expect(await feed(node, name, "a")).toMatchObject({ state: "succeeded", context: "bare" });
  expect(JSON.parse(readFileSync(inProject("keyed"), "utf8"))).toEqual(["open sesame", "a"]);
});

test("singleInstance runs one job at a time, and a broken one holds up none", async () => {
  const name = await newProfile(node, { ...gated, singleInstance: true, priority: 2 });
  const first = gate("first");
  const ids = [await send(node, name, first.input), await send(node, name, "{"), await send(node, name, first.input)];
  expect((await whyIs(node, ids[2], "locked")).holder).toBe(ids[0]);
  first.open();
  expect(await node.reach(ids[2], "succeeded")).toMatchObject({ priority: 2 });
  expect((await jobsOf(name)).map(({ state }) => state)).toEqual(["succeeded", "broken", "succeeded"]);
});

test("past warnAfter one alert is raised while the job goes on, and a timeout stops it", async () => {
  const name = await newProfile(node, { ...gated, limits: { warnAfter: "50ms" } });
  const slow = gate("slow");
  const id = await send(node, name, slow.input);
  const alerts = async () => (await node.get("/alerts")).items.filter(({ subject }) => subject === name);
  await eventually(async () => expect(await alerts()).toMatchObject([{ kind: "job-slow" }]));
  await eventually(async () =>
    expect(await node.get(`/jobs/${id}/profile`)).toMatchObject({ state: "running", phase: "map" }),
  );
  refusal(await node.request("POST", `/jobs/${id}/restart`), 409);
  slow.open();
  await node.reach(id, "succeeded");
  expect((await alerts()).filter(({ resolvedAt }) => resolvedAt === null)).toEqual([]);

  const limited = await newProfile(node, { ...gated, timeout: "100ms", retry: { attempts: 1 } });
  expect((await feed(node, limited, gate("never").input)).error.message).toContain("timeout is 100ms");
});

test("the throttle holds a job between its phases, and for each record and list item", async () => {
  await node.put("/throttle", { simulate: true, minDelay: 20, minMappingDelay: 10 });
  const spec = { parse: { format: "json" }, map: { fields: { all: { each: "list", fields: {} } } }, priority: 1 };
  const input = '[{"list": [1, 2, 3]}, {"list": [4, 5]}]';
  const [on, off] = [await newProfile(node, { ...spec, throttle: "on" }), await newProfile(node, spec)];
  const [slowed, free] = [await feed(node, on, input), await feed(node, off, input)];
  await node.put("/throttle", { simulate: false });
  expect(slowed.throttledMs).toBeGreaterThanOrEqual(2 * (4 * 20 + 7 * 10) - 5);
  expect(free.throttledMs).toBe(0);
});

test("a channel that polls is a child of Import, which goes with its profile", async () => {
  const receive = { channel: "folder", directory: "in", interval: "100ms", settle: "0ms" };
  writeFiles(node.folder, { "in/a.csv": ORDERS });
  const name = await newProfile(node, {
    receive,
    ...converting,
    deliver: [{ channel: "folder", directory: "done", name: "{stem}.json" }],
  });
  await eventually(() => expect(readdirSync(inProject("done"))).toEqual(["a.json"]));
  const [job, ...others] = await jobsOf(name);
  expect([(await download(node, job.id)).text, others]).toEqual([ORDERS, []]);
  await eventually(() => expect(existsSync(inProject("in/a.csv"))).toBe(false));
  expect(await node.get(`/services/Import.${name}`)).toMatchObject({ spec: { parent: "Import", every: "100ms" } });
  await node.request("DELETE", `/profiles/${name}`);
  await eventually(async () => refusal(await node.request("GET", `/services/Import.${name}`), 404));
});

test("a channel that listens keeps its cursor when it is started anew, and a repeated id makes no job", async () => {
  writeFileSync(inProject("feed"), "a\nb\na\n");
  const name = await newProfile(node, { receive: { channel: "mill.notes", file: "feed" } });
  await shows(node, `Import.${name}`, { text: "inputs accepted: 2" });
  writeFileSync(inProject("feed2"), "x\ny\n");
  await node.put(`/profiles/${name}`, { receive: { channel: "mill.notes", file: "feed2" } });
  appendFileSync(inProject("feed2"), "a\nc\n");
  const bodies = async () => Promise.all((await jobsOf(name)).map(async ({ id }) => (await download(node, id)).text));
  await eventually(async () => expect(await bodies()).toEqual(["a", "b", "c"]));
});

test("a rule's job ends as the profile's does, and succeeds after a restart has", async () => {
  const name = await newProfile(node, { parse: { format: "json" }, map: { expression: "$abort('not yet')" } });
  const schedule = { type: "daily", from: "08:00" };
  await node.put("/rules/feeding", {
    schedule,
    validFrom: "2999-01-01",
    task: { profile: name, input: { sum: "=1 + 1" } },
  });
  await node.post("/rules/feeding/run", { confirmed: true });
  const [child] = await eventually(async () => {
    expect(await jobsOf(name)).toHaveLength(1);
    return jobsOf(name);
  });
  expect(child.origin).toEqual({ rule: "feeding", profile: name });
  expect((await node.reach(child.parentId, "broken")).error.message).toContain(`did not succeed: ${child.id}`);
  expect(refusal(await node.request("DELETE", `/profiles/${name}`), 409)).toContain("feeding");

  await node.put(`/profiles/${name}`, { receive: { channel: "http" }, parse: { format: "json" } });
  const { id } = await node.post(`/jobs/${child.id}/restart`);
  await node.post(`/jobs/${child.parentId}/retry`);
  expect((await node.reach(child.parentId, "succeeded")).output).toEqual({ jobs: [id] });
  expect((await download(node, id, "result")).body).toEqual([{ sum: 2 }]);
  expect(await jobsOf(name)).toHaveLength(2);
});

test("each of a rule's files gets its own backup and job, and a retry of the rule's job repeats only the failed", async () => {
  const contents = { "a.txt": "a", "b.txt": "b".repeat(300_000) };
  writeFiles(inProject("awaited"), contents);
  const partner = await startPartner((request, number) => ({
    status: request.url === "/b.txt" && number < 3 ? 404 : 200,
  }));
  const name = await newProfile(node, { deliver: [{ channel: "http", url: `${partner.url}/{name}` }] });
  const awaited = { paths: [{ directory: "awaited" }], settle: "0s" };
  const schedule = { type: "daily", from: "08:00" };
  await node.put("/rules/filing", { schedule, validFrom: "2999-01-01", files: awaited, task: { profile: name } });
  await node.post("/rules/filing/run", { confirmed: true });
  await eventually(async () => expect((await jobsOf(name)).map(({ state }) => state)).toEqual(["succeeded", "broken"]));

  const jobs = await jobsOf(name);
  for (const { id, input } of jobs) expect((await download(node, id)).text).toBe(contents[input.name]);
  await node.reach(jobs[1].parentId, "broken");
  await node.post(`/jobs/${jobs[1].parentId}/retry`);
  await node.reach(jobs[1].parentId, "succeeded");
  expect(partner.requests.map(({ url }) => url).sort()).toEqual(["/a.txt", "/b.txt", "/b.txt"]);
});
