import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { connect as connectTo } from "node:net";
import { onTestFinished } from "vitest";
import { connect } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";

export const MB = 2 ** 20;

export function heapOf(megabytes) {
  const flag = `--max-old-space-size=${megabytes}`;
  return { NODE_OPTIONS: flag, DENO_V8_FLAGS: flag };
}

/** A node that dies if it needs more than a small heap. */
export const cappedNode = (afterAll, options = {}) =>
  shareNode(afterAll, { ...options, env: { ...heapOf(256), MILLRACE_SECRET_KEY: randomUUID() } });

/** A client with a token of its own. */
export async function newCaller(node, role = "operator") {
  const { token } = await node.post("/tokens", { name: `t-${randomUUID().slice(0, 8)}`, role });
  return { token, ...connect(node.url, token) };
}

export const head = (line, token, ...headers) =>
  [`${line} HTTP/1.1`, "host: localhost", `authorization: Bearer ${token}`, ...headers, "", ""].join("\r\n");

/** A bare connection that has sent `text`. `closed` gives all that it was sent. */
export async function open(node, text = "") {
  const socket = connectTo(Number(new URL(node.url).port), "127.0.0.1");
  onTestFinished(() => void socket.destroy());
  const peer = { socket, heard: "", closed: undefined };
  socket.on("error", () => {}).on("data", (bytes) => (peer.heard += bytes));
  peer.closed = new Promise((resolve) => socket.on("close", () => resolve(peer.heard)));
  await once(socket, "connect");
  if (text) socket.write(text);
  return peer;
}

/** No more at a time than a listen queue holds. */
export async function openMany(node, count, text = "") {
  const peers = [];
  while (peers.length < count)
    peers.push(
      ...(await Promise.all(Array.from({ length: Math.min(100, count - peers.length) }, () => open(node, text)))),
    );
  return peers;
}
