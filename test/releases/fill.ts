import assert from "node:assert/strict";
import { eventually } from "../support/client.ts";
import { writeFiles } from "../support/project.ts";
import { visitor } from "../support/visitor.ts";
import { AWKWARD, feed, LARGE_INPUT, PASSWORD } from "./fixture.ts";
import { addRow } from "./project.ts";

const listed = (node, path) =>
  eventually(async () => (await node.get(path)).items[0] ?? assert.fail(`nothing at ${path}`));

/** Seals the audit as far as it goes, and gives the key that signed it. */
export async function seal(node) {
  const before = (await node.get("/audit/verify")).seals;
  await node.post("/services/transactionLog/run");
  return eventually(async () => {
    const { seals, key } = await node.get("/audit/verify");
    return seals > before ? key : assert.fail("not sealed");
  });
}

/**
 * Leaves a record of every kind. The ids, and whatever else a test must know, are the output of the one job in the queue
 * `notes`.
 */
export async function fill(node, smtp, known) {
  // So that nothing expires, on whatever day the fixture is opened.
  await node.post("/services/generalMain/stop");
  const settings = { keepIdempotencyKeys: "36500d" };
  const mailing = {
    smtp: { host: smtp.host, port: smtp.port, from: "node@example.com" },
    alerts: { to: "ops@example.com" },
  };
  await node.put("/settings", { ...settings, ...mailing });
  await node.put("/secrets/named", { value: "a named secret" });
  await node.post("/queues/held/pause");

  const notes = {
    ...known,
    ...(await jobs(node)),
    ...(await access(node)),
    ...(await tasks(node)),
    ...(await inputs(node)),
  };

  await node.run("kept.mail", { key: "sent" });
  await listed(node, "/mail?state=sent");
  await node.post("/services/systemAlert/run");
  await eventually(() => assert.ok(smtp.received.some(({ recipients }) => recipients.includes("ops@example.com"))));
  await eventually(async () => assert.deepEqual((await node.get("/mail?state=pending")).items, []));
  await node.put("/settings", settings);
  await node.run("kept.mail", { key: "pending" });

  await node.run("core.echo", notes, { queue: "notes" });
  await seal(node);
}

async function jobs(node) {
  const echo = `{"activity":"core.echo","input":${AWKWARD},"idempotencyKey":"once"}`;
  const succeeded = (await node.request("POST", "/jobs?wait=50s", echo)).body.id;
  const broken = (await node.run("kept.count", {}, { lockKey: "line" })).id;
  const locked = await node.enqueue("core.echo", {}, { lockKey: "line" });
  const cancelled = await node.enqueue("core.sleep", { ms: 1 }, { queue: "held" });
  await node.post("/deferred", { action: "cancel", filter: { state: "queued", activity: "core.sleep" } });
  await listed(node, "/deferred?state=succeeded");
  const scheduled = await node.enqueue("core.echo", {}, { runAt: "2099-01-01T00:00:00Z", deadline: "1h" });
  const queued = await node.enqueue(
    "kept.reveal",
    { password: "an inline value" },
    { queue: "held", context: "shop", priority: 2 },
  );
  await node.enqueue("core.echo", "late", { queue: "held", deadline: "1s" });
  await eventually(async () =>
    assert.ok((await node.get("/alerts")).items.some(({ kind }) => kind === "deadline-missed")),
  );
  return { succeeded, broken, locked, cancelled, scheduled, queued };
}

async function access(node) {
  await node.post("/users", { name: "operator", role: "operator", password: PASSWORD });
  await visitor(node.url).signIn("operator", PASSWORD);
  await visitor(node.url).signIn("nobody", "a wrong password");
  const { token } = await node.post("/tokens", { name: "shop", role: "trigger", activities: ["core.echo"] });
  return { token };
}

async function tasks(node) {
  const run = (await node.post("/flows/closing/runs", { input: { parts: [1, 2] }, batch: { key: "january" } })).id;
  await listed(node, `/jobs?run=${run}&queue=held`);
  const [ofRule] = (await node.post("/rules/yearly/run")).jobIds;
  writeFiles(node.folder, { "inbox/1_a.txt": "a", "inbox/1_b.txt": "b", "inbox/2_a.txt": "alone" });
  await listed(node, "/jobs?rule=statements&state=succeeded");
  return { run, ofRule };
}

async function inputs(node) {
  await addRow(node, 1);
  await listed(node, "/jobs?profile=rows&state=succeeded");
  const converted = await feed(node, "orders", "OrderNo;Qty\nPO-4711;2\nPO-4712;many\n");
  await node.reach(converted, "succeeded");
  await listed(node, "/backups?q=PO-4711");
  // The next is left for the index to catch up with.
  await node.post("/services/fulltext/stop");
  return { converted, large: await feed(node, "bulk", LARGE_INPUT) };
}
