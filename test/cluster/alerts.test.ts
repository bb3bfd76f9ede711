import { expect, test } from "vitest";
import { eventually } from "../support/client.ts";
import { startSmtp } from "../support/smtp-server.ts";
import { makeCluster } from "./cluster.ts";

test("a dead node is reported once by those that are left, and so is its return", async ({ onTestFinished }) => {
  const { host, port, received } = await startSmtp();
  const cluster = await makeCluster(onTestFinished);
  const [a, , c] = [await cluster.start("a"), await cluster.start("b"), await cluster.start("c")];
  await a.put("/settings", { smtp: { host, port }, alerts: { to: "ops@example.com", lowDisk: "0%" } });
  await c.stop("SIGKILL");
  await eventually(() => expect(received).not.toEqual([]), 60_000);
  await cluster.start("c");
  await eventually(() => expect(received.at(-1).subject).toContain("Recovered"));
  expect(received.map(({ subject }) => subject)).toEqual([
    "[Millrace] The node c is dead",
    "[Millrace] Recovered: The node c is dead",
  ]);
});

test("every node keeps the sealed audit, one that joins later too, and finds a row that was changed", async ({
  onTestFinished,
}) => {
  const cluster = await makeCluster(onTestFinished);
  const a = await cluster.start("a");
  await a.put("/queues/sealed", {});
  await a.post("/services/transactionLog/run");
  await eventually(async () => expect((await a.get("/audit/verify")).seals).toBeGreaterThan(0));
  const b = await cluster.start("b");
  expect(await b.get("/audit/verify")).toMatchObject({ ok: true, node: "b", files: 1 });

  await cluster.sql(`update millrace.audit_entries set action = 'nothing' where action = 'saveQueue'`);
  for (const node of [a, b])
    expect(await node.cli("audit", "verify")).toMatchObject({ code: 1, stdout: "database: entry 1 was changed\n" });
});
