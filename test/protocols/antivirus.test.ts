import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { holds, watch } from "../e2e/files/inbox.ts";
import { eventually } from "../support/client.ts";
import { download, feed, newProfile, send } from "../support/hooks.ts";
import { shareNode, startNode } from "../support/node.ts";
import { startClamd } from "./servers/clamd.ts";
import { tripwire } from "./tripwire.ts";

const clamd = await startClamd();
afterAll(clamd.remove);
const MB = 2 ** 20;
const extensions = ["antivirus.scan"];
const nodes = { node: await shareNode(afterAll), deno: await shareNode(afterAll, { on: "deno" }) };

describe.for(["node", "deno"])("on %s", (on) => {
  const node = nodes[on];
  const configure = (config = {}) =>
    node.put("/plugins/antivirus", { config: { clamd: clamd.socket, retryAfter: "100ms", ...config } });

  /** A profile that copies what is clean into a folder of its own. */
  async function guarded(spec = {}) {
    const directory = join(node.folder, `out-${randomBytes(4).toString("hex")}`);
    const profile = await newProfile(node, { extensions, deliver: [{ channel: "folder", directory }], ...spec });
    return { profile, delivered: () => (existsSync(directory) ? readdirSync(directory) : []) };
  }

  async function waits(id, words) {
    await eventually(async () => expect(JSON.stringify(await node.get(`/jobs/${id}/logs`))).toMatch(words));
    expect(await node.reach(id, "scheduled")).toMatchObject({ attempts: 0 });
  }

  const broken = (words) => ({ state: "broken", attempts: 1, error: { message: expect.stringContaining(words) } });

  test("a clean input passes; an infected one breaks its job, stays as its backup, and is scanned at each restart", async () => {
    await configure();
    const { profile, delivered } = await guarded();
    for (const clean of ["", randomBytes(600_000)]) expect((await feed(node, profile, clean)).state).toBe("succeeded");

    const infected = Buffer.concat([randomBytes(300_000), Buffer.from(clamd.virus)]);
    const job = await feed(node, profile, infected);
    expect(job).toMatchObject(broken("vetoed by antivirus.scan: the input is infected with Test.Made"));
    expect((await download(node, job.id)).bytes.equals(infected)).toBe(true);
    const again = await node.post(`/jobs/${job.id}/restart`);
    expect(await node.reach(again.id, "broken")).toMatchObject(broken("Test.Made"));
    expect(delivered()).toHaveLength(2);

    await clamd.knowOnly("something else altogether");
    onTestFinished(() => clamd.knowOnly(clamd.virus));
    await node.reach((await node.post(`/jobs/${again.id}/restart`)).id, "succeeded");
  });

  test("listed after archive.unpack, it scans what was unpacked and leaves that whole", async () => {
    await configure();
    const { profile } = await guarded({ extensions: ["archive.unpack", ...extensions] });
    expect(await feed(node, `${profile}?name=a.txt.gz`, gzipSync(clamd.virus))).toMatchObject(
      broken('file "a.txt": vetoed'),
    );
    const { id } = await feed(node, profile, gzipSync("clean"));
    expect((await download(node, id, "result")).text).toBe("clean");
  });

  test("when clamd dies in mid-transfer, jobs wait uncharged and nothing passes until it has scanned them", async () => {
    const { port, tripped } = await tripwire(clamd, 200_000);
    await configure({ clamd: `127.0.0.1:${port}` });
    const { profile, delivered } = await guarded({ retry: { attempts: 1 } });
    const infected = await send(node, profile, Buffer.concat([randomBytes(600_000), Buffer.from(clamd.virus)]));
    await tripped;
    const clean = await send(node, profile, "clean");
    for (const id of [infected, clean]) await waits(id, /waiting for clamd/);
    expect(delivered()).toEqual([]);

    await clamd.start();
    expect(await node.reach(clean, "succeeded")).toMatchObject({ attempts: 1 });
    expect(await node.reach(infected, "broken")).toMatchObject(broken("Test.Made"));
    expect(delivered()).toHaveLength(1);
  });

  test.for([
    ["StreamMaxLength", 12, "socket", 25],
    ["StreamMaxLength", 12, "port", 25],
    ["MaxFileSize", 1.5, "socket", 25],
    ["maxSizeMb of 1", 1.5, "socket", 1],
  ])("an input past %s (%d MB, by the %s) does not pass unscanned", async ([limit, size, way, maxSizeMb]) => {
    await configure({ maxSizeMb, clamd: way === "port" ? `127.0.0.1:${clamd.port}` : clamd.socket });
    const { profile, delivered } = await guarded();
    expect(await feed(node, profile, randomBytes(size * MB))).toMatchObject(broken(limit));
    expect(delivered()).toEqual([]);
  });

  test.for([
    ["is silent", undefined, /silent for/],
    ["has trouble of its own", "stream: Can't create temporary file ERROR\0", /temporary file/],
    ["is another program", "HTTP/1.1 200 OK\r\n\0", /it answered/],
  ])("a job waits for a scanner that %s", async ([, answer, words]) => {
    const server = createServer((socket) =>
      socket
        .on("error", () => {})
        .resume()
        .write(answer ?? ""),
    ).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => void server.close());
    await configure({
      clamd: `127.0.0.1:${server.address().port}`,
      timeout: answer ? "1m" : "200ms",
      retryAfter: "1h",
    });
    await waits(await send(node, (await guarded()).profile, "clean"), words);
  });

  test("a rule's infected file goes to quarantine before its task runs, and comes back once a retry finds it clean", async () => {
    await configure();
    const given = { "a.txt": "clean", "b.txt": clamd.virus };
    const inbox = await watch(node, "scanned", { pattern: ".\\.txt", count: 2 }, { extensions, given });
    const [job] = await inbox.ran("broken");
    expect(job).toMatchObject({ ...broken('"b.txt" is infected with Test.Made'), output: null });
    const held = /in quarantine as (\S+)\. /.exec(job.error.message)[1];
    expect([held.includes("/data/quarantine/"), readFileSync(held, "utf8"), statSync(held).mode & 0o777]).toEqual([
      true,
      clamd.virus,
      0o600,
    ]);
    await holds(inbox.folder, ["a.txt"]);

    await node.post(`/jobs/${job.id}/retry`);
    expect((await node.get(`/jobs/${job.id}?wait=50s`)).error.message).toContain("Test.Made");
    await clamd.knowOnly("something else altogether");
    onTestFinished(() => clamd.knowOnly(clamd.virus));
    await node.post(`/jobs/${job.id}/retry`);
    await inbox.ran("succeeded");
    await holds(inbox.folder, ["a.txt", "b.txt"]);
    expect(existsSync(held)).toBe(false);
  });

  test("a file that is missing, or that the job may not read, does not pass", async () => {
    await configure();
    await node.put("/queues/scanned", { extensions, retry: { attempts: 1 } });
    const run = (path) => node.run("core.echo", { files: [{ path }] }, { queue: "scanned" });
    expect(await run("nothing.txt")).toMatchObject(broken("does not exist"));
    expect(await run("data/admin-token")).toMatchObject(broken("job.path may not read"));
  });
});

test("until the plugin knows where clamd is, nothing that lists it passes", async () => {
  const node = await startNode();
  const profile = await newProfile(node, { extensions, retry: { attempts: 1000, initialDelay: "200ms", factor: 1 } });
  const id = await send(node, profile, clamd.virus);
  expect((await node.reach(id, "scheduled")).error.message).toContain("antivirus.scan is not loaded");
  await node.put("/plugins/antivirus", { config: { clamd: clamd.socket } });
  expect((await node.reach(id, "broken")).error.message).toContain("Test.Made");
});
