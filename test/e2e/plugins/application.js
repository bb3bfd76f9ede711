/** An application with a node inside, for the project in its working directory. It stops when its stdin ends. */
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { createNode } from "../../../core/library.js";

const options = { database: process.env.DATABASE, token: "the-token", secretKey: "k".repeat(32) };
const handlers = () => ["SIGTERM", "SIGINT", "SIGHUP"].map((signal) => process.listenerCount(signal)).join();
const [before, RealResponse] = [handlers(), Response];
const refusal = await createNode({ ...options, maxThreads: 0 }).catch(({ message }) => message);
const node = await createNode({ ...options, port: 0 });
const taken = await createNode({ database: "other.db", port: Number(new URL(node.url).port) }).catch(
  ({ message }) => message,
);
const untouched = before === handlers() && RealResponse === Response;

const app = new Hono().route("/apps/:team/jobs", node.app);
app.get("/own", async (c) =>
  c.json({ refusal, taken, untouched, echoed: await node.client.run("core.echo", "inside") }),
);
const tell = ({ port }) => console.log(`listening on ${port}`);
const listening = globalThis.Deno
  ? Deno.serve({ hostname: "127.0.0.1", port: 0, onListen: tell }, app.fetch)
  : serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0 }, tell);
process.stdin.resume().on("end", async () => {
  await node.stop();
  console.log(`afterwards: ${(await node.app.request("/healthz")).status}`);
  listening.shutdown ? listening.shutdown() : listening.close().closeAllConnections();
});
