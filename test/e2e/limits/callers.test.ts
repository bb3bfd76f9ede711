import { afterAll, expect, onTestFinished, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { newQueue, refusal, times } from "../api/trial.ts";
import { cappedNode, head, MB, newCaller, open, openMany } from "./capped.ts";

const node = await cappedNode(afterAll);
const callers = (count) => Promise.all(times(count, () => newCaller(node)));
const withStatus = (peers, status) => peers.filter(({ heard }) => heard.startsWith(`HTTP/1.1 ${status}`));

test("a token past its rate gets 429 and Retry-After, while others and the admin token go on", async () => {
  const [runaway, other] = await callers(2);
  await node.put("/settings", { requestRate: { limit: 5, per: "1h" } });
  onTestFinished(() => node.put("/settings", {}));
  const statusesOf = async (client) =>
    (await Promise.all(times(8, () => client.request("GET", "/queues")))).map(({ status }) => status).sort();

  expect(await statusesOf(runaway)).toEqual([200, 200, 200, 200, 200, 429, 429, 429]);
  const refused = await runaway.request("POST", "/jobs", { activity: "core.echo" });
  expect(refusal(refused, 429)).toContain("5 requests in 1h");
  expect(Number(refused.headers.get("retry-after"))).toBeGreaterThan(600);
  expect((await other.request("GET", "/queues")).status).toBe(200);
  expect(await statusesOf(node)).toEqual(times(8, () => 200));
});

test("a caller may have 100 event streams and a node 500, and one that ends frees its place", async () => {
  const [late, ...early] = await callers(6);
  const streamsOf = async ({ token }, count) => {
    const peers = await openMany(node, count, head("GET /api/v1/events", token));
    await eventually(() => expect(peers.every(({ heard }) => /event: ready|"detail"/.test(heard))).toBe(true));
    return peers;
  };
  const streams = [];
  for (const caller of early) {
    const peers = await streamsOf(caller, 101);
    expect(withStatus(peers, 429).map(({ heard }) => heard)).toEqual([expect.stringContaining("already has 100 open")]);
    streams.push(...withStatus(peers, 200));
  }
  expect((await streamsOf(late, 1))[0].heard).toContain("this node already has 500 open");
  streams[0].socket.destroy();
  await eventually(async () => expect(withStatus(await streamsOf(late, 1), 200)).toHaveLength(1));
  expect(withStatus(await streamsOf(node, 1), 200)).toHaveLength(1);
});

test("a caller may have 2,000 waiting requests and a node 5,000, and a refused one makes no job", async () => {
  const queue = await newQueue(node, { enabled: false });
  const id = await node.enqueue("core.echo", {}, { queue });
  const waits = [];
  const three = await callers(3);
  for (const [index, count, words] of [
    [0, 2000, "already has 2000"],
    [1, 2000, "already has 2000"],
    [2, 1000, "this node already has 5000"],
  ]) {
    const peers = await openMany(node, count + 1, head(`GET /api/v1/jobs/${id}?wait=5m`, three[index].token));
    await eventually(() => expect(withStatus(peers, 429)[0].heard).toContain(words));
    waits.push(...peers);
  }
  refusal(await three[0].request("POST", "/jobs?wait=1s", { activity: "core.echo", queue }), 429);
  expect((await node.get(`/jobs?queue=${queue}`)).items).toHaveLength(1);

  await node.post(`/queues/${queue}/resume`);
  await eventually(() => expect(withStatus(waits, 200).length).toBe(5000));
  expect((await three[0].run("core.echo")).state).toBe("succeeded");
});

test("half-sent bodies are read up to 50 MB a caller and 150 MB a node, and the rest wait their turn", async () => {
  const nearlyAll = Buffer.from('{"activity":"core.echo"}'.padEnd(10 * MB - 1));
  const sent = [];
  const send = async ({ token }) => {
    const peer = await open(node, head("POST /api/v1/jobs", token, `content-length: ${10 * MB}`));
    peer.socket.write(nearlyAll, () => sent.push(peer));
    return peer;
  };
  const [late, ...early] = await callers(4);
  const peers = [];
  for (const [index, caller] of early.entries()) {
    peers.push(...(await Promise.all(times(10, () => send(caller)))));
    await eventually(() => expect(sent).toHaveLength(5 * (index + 1)));
  }
  peers.push(await send(late));
  expect((await late.run("core.echo")).state).toBe("succeeded");
  expect((await node.run("core.echo", "x".repeat(MB))).state).toBe("succeeded");
  expect(sent).toHaveLength(15);

  const abandoned = sent.slice(0, 3);
  for (const peer of peers) abandoned.includes(peer) ? peer.socket.destroy() : peer.socket.write(" ");
  await eventually(() => expect(withStatus(peers, 202).length).toBe(28));
});

test("clients that leave more than 256 MB of answers unread are cut off", async () => {
  const { id } = await node.run("core.echo", "x".repeat(9 * MB));
  const peers = await openMany(node, 30);
  for (const { socket } of peers) socket.pause().write(head(`GET /api/v1/jobs/${id}`, node.token));
  // A client that does not read learns of the end only by writing.
  await eventually(() => {
    for (const { socket } of peers) if (socket.bytesRead > 0) socket.write("\r\n");
    expect(peers.some(({ socket }) => socket.destroyed)).toBe(true);
  }, 50_000);
  expect((await node.run("core.echo")).state).toBe("succeeded");
});

test("past 10,000 connections the oldest idle one makes way", async () => {
  const stream = await open(node, head("GET /api/v1/events", node.token));
  await eventually(() => expect(stream.heard).toContain("event: ready"));
  const oldest = await open(node);
  const others = await openMany(node, 10_000);
  expect(await oldest.closed).toBe("");
  const newest = await open(node, head("GET /healthz", "", "connection: close"));
  expect(await newest.closed).toMatch(/^HTTP\/1.1 200/);
  expect([stream, others.at(-1)].map(({ socket }) => socket.destroyed)).toEqual([false, false]);
});
