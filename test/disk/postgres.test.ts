import { chmodSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { newQueue } from "../e2e/api/trial.ts";
import { eventually } from "../support/client.ts";
import { createDatabase, query } from "../support/database.ts";
import { startNode } from "../support/node.ts";
import { account, startPostgres } from "../support/postgres-server.js";
import { makeProject } from "../support/project.ts";
import { mountSmallDisk } from "./small-disk.ts";
import { complaints, enqueueUntilRefused, expectEchoed, expectReadable, files, startLargeJob } from "./work.ts";

test("when PostgreSQL's disk is full, new jobs get 507, outcomes wait, and the node goes on once there is room", async () => {
  const folder = makeProject();
  chmodSync(folder, 0o755);
  const disk = await mountSmallDisk(folder, 48, account());
  const server = await startPostgres();
  onTestFinished(server.remove);
  await query(server.url, `create tablespace small location '${disk.outside}'`);
  const url = await createDatabase(server.url, "tablespace small");
  const node = await startNode({ files, args: ["--database", url] });
  const large = await startLargeJob(node);
  const queue = await newQueue(node, { enabled: false });
  const accepted = new Map([[await node.enqueue("core.echo", "early", { queue }), "early"]]);

  disk.fill();
  for (const entry of await enqueueUntilRefused(node, { queue })) accepted.set(...entry);
  await large.finish();
  // Longer than a lease lasts without heartbeats.
  expect((await node.get(`/jobs/${large.id}?wait=13s`)).state).toBe("running");
  expect(server.log()).toContain("No space left on device");
  await expectReadable(node);

  disk.unfill();
  expect(await node.reach(large.id, "succeeded")).toMatchObject({ attempts: 1 });
  await node.post(`/queues/${queue}/resume`);
  await expectEchoed(node, accepted);
  await eventually(async () => expect((await node.run("core.echo")).state).toBe("succeeded"));
  expect(large.runs()).toEqual([large.id]);
  expect(complaints(node)).toEqual([expect.stringContaining("disk is full")]);

  await node.stop();
  await query(url, "create extension amcheck");
  const own = "from pg_class where relnamespace = 'millrace'::regnamespace";
  expect(await query(url, `select verify_heapam(oid, check_toast => true) ${own} and relkind = 'r'`)).toEqual([]);
  await query(
    url,
    `select bt_index_check(oid, true) ${own} and relam = (select oid from pg_am where amname = 'btree')`,
  );
  const counts = "select (select sum(jobs) from millrace.job_counts) counted, count(*) found from millrace.jobs";
  const all = String(accepted.size + 2);
  expect(await query(url, counts)).toEqual([{ counted: all, found: all }]);
});
