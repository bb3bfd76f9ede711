import { afterAll, expect, onTestFinished, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { times } from "../api/trial.ts";
import { cappedNode, head, MB, open } from "./capped.ts";

const node = await cappedNode(afterAll, { args: ["--client-timeout", "1s"] });
const posting = (token) => head("POST /api/v1/jobs", token, "content-length: 100000");

async function trickling(text) {
  const peer = await open(node, text);
  const timer = setInterval(() => peer.socket.write("x"), 50);
  onTestFinished(() => clearInterval(timer));
  return peer;
}

test("a client that is silent, stalls or trickles is cut off", async () => {
  const peers = {
    silent: await open(node),
    stalledHeaders: await open(node, "GET /healthz HTTP/1.1\r\n"),
    tricklingHeaders: await trickling("GET /healthz HTTP/1.1\r\nx-slow: "),
    stalledBody: await open(node, `${posting(node.token)}{`),
    tricklingBody: await trickling(posting(node.token)),
    tricklingAfterRefusal: await trickling(posting("wrong")),
    idle: await open(node, head("GET /healthz", "")),
  };
  const statuses = Object.entries(peers).map(async ([name, { closed }]) => [name, (await closed).slice(9, 12)]);
  // A connection that is cut while bytes arrive may be reset before the 408 is read.
  const timedOut = expect.stringMatching(/^(408)?$/);
  expect(Object.fromEntries(await Promise.all(statuses))).toEqual({
    silent: "408",
    stalledHeaders: "408",
    tricklingHeaders: timedOut,
    stalledBody: "408",
    tricklingBody: timedOut,
    tricklingAfterRefusal: "401",
    idle: "200",
  });
});

test("a waiting request and an event stream outlast the timeout, and a client that never reads does not", async () => {
  const { id: large } = await node.run("core.echo", "x".repeat(9 * MB));
  const stream = await open(node, head("GET /api/v1/events", node.token));
  const [deaf, deafToStream] = [await open(node), await open(node)];
  for (const { socket } of [deaf, deafToStream]) {
    socket.pause().write(head(`GET /api/v1/jobs/${large}`, node.token));
    await eventually(() => expect(socket.bytesRead).toBeGreaterThan(0));
  }
  deafToStream.socket.write(times(100, () => head("GET /api/v1/events", node.token)).join(""));

  const { state } = await node.post("/jobs?wait=50s", { activity: "core.echo", delay: "8s" });
  expect(state).toBe("succeeded");
  await eventually(() => expect(stream.heard).toContain('"state":"succeeded"'));
  // The streams that waited behind the unread answer had used up the caller's share.
  await eventually(async () => {
    const another = await fetch(`${node.url}/api/v1/events`, { headers: { authorization: `Bearer ${node.token}` } });
    await another.body.cancel();
    expect(another.status).toBe(200);
  });
  deaf.socket.resume();
  expect((await deaf.closed).length).toBeLessThan(18 * MB);
});
