import { copyFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createClient } from "@libsql/client";
import { describe, expect, test } from "vitest";
import { newQueue, whyIs } from "../e2e/api/trial.ts";
import { eventually } from "../support/client.ts";
import { startNode } from "../support/node.ts";
import { makeProject } from "../support/project.ts";
import { mountSmallDisk } from "./small-disk.ts";
import { complaints, enqueueUntilRefused, expectEchoed, expectReadable, files, startLargeJob } from "./work.ts";

describe.each(["node", "deno"])("on %s", (on) => {
  /** A project whose `data/`, or a folder in it, is a disk of its own. */
  async function project(megabytes, mounted = "data") {
    const folder = makeProject(files);
    mkdirSync(join(folder, mounted), { recursive: true });
    const disk = await mountSmallDisk(join(folder, mounted), megabytes);
    const start = (...more) =>
      startNode({ folder, on, through: [...disk.through, ...more], env: { MILLRACE_TOKEN: "admin" } });
    return { folder, disk, start };
  }

  /** On a copy, since libSQL would follow the link in the path out of the namespace. */
  async function expectSound({ outside }) {
    const copy = join(makeProject(), "millrace.db");
    for (const end of ["", "-wal"])
      if (existsSync(`${outside}/millrace.db${end}`)) copyFileSync(`${outside}/millrace.db${end}`, copy + end);
    const client = createClient({ url: `file:${copy}` });
    const single = async (sql) => (await client.execute(sql)).rows[0][0];
    expect(await single("pragma integrity_check")).toBe("ok");
    expect(await single("select sum(jobs) from job_counts")).toBe(await single("select count(*) from jobs"));
    client.close();
  }

  test("when jobs fill the disk, new ones are refused while there is still room to remove the old", async () => {
    const { disk, start } = await project(16);
    let node = await start();
    const queue = await newQueue(node, { enabled: false, concurrency: 1 });
    const accepted = await enqueueUntilRefused(node, { queue });
    expect(accepted.size).toBeGreaterThan(50);
    await expectReadable(node);
    expect(complaints(node)).toEqual([expect.stringContaining("nearly full")]);

    await node.stop("SIGKILL");
    node = await start();
    await node.post(`/queues/${queue}/resume`);
    await whyIs(node, [...accepted.keys()].at(-1), "disk-full");
    for (const [id, input] of accepted) {
      await expectEchoed(node, [[id, input]]);
      expect((await node.request("DELETE", `/jobs/${id}`)).status).toBe(204);
    }
    expect((await enqueueUntilRefused(node, { delay: "1d" })).size).toBeGreaterThan(accepted.size / 2);
    await node.stop();
    await expectSound(disk);
  });

  test("when another program takes the last byte, outcomes wait, and the node goes on once there is room", async () => {
    const { disk, start } = await project(64);
    const node = await start();
    const large = await startLargeJob(node);
    const queue = await newQueue(node, { enabled: false });
    const accepted = new Map([[await node.enqueue("core.echo", "early", { queue }), "early"]]);

    disk.fill();
    await large.finish();
    for (const entry of await enqueueUntilRefused(node, { queue })) accepted.set(...entry);
    // Until the write-ahead log has no room left even for a small write.
    await eventually(async () => expect((await node.request("PUT", `/queues/q${Date.now()}`, {})).status).toBe(507));
    await node.get(`/jobs/${large.id}?wait=5s`);
    await expectReadable(node);
    expect((await node.get(`/jobs/${large.id}`)).state).toBe("running");

    disk.unfill();
    expect(await node.reach(large.id, "succeeded")).toMatchObject({ attempts: 1 });
    expect((await node.get(`/jobs/${large.id}/logs`)).items).toMatchObject([{ message: "nearly done" }]);
    await node.post(`/queues/${queue}/resume`);
    await expectEchoed(node, accepted);
    await eventually(async () => expect((await node.run("core.echo")).state).toBe("succeeded"));
    expect(large.runs()).toEqual([large.id]);
    expect(complaints(node)).toEqual([expect.stringContaining("disk is full")]);
    expect(node.printed.stdout).toContain("has room again");
    await node.stop("SIGKILL");
    await expectSound(disk);
  });

  test("a start on a full disk says so, and loses nothing", async () => {
    const { disk, start } = await project(16);
    const first = await start();
    const { id } = await first.run("core.echo", "kept");
    await first.stop();
    disk.fill();
    await expect(start()).rejects.toThrow(/ended with 1:\nerror: the disk is full/);
    disk.unfill();
    await expectEchoed(await start(), [[id, "kept"]]);
  });

  test("a node whose log and cache cannot be written runs its plugins, and logs again once it can", async () => {
    const { folder, disk, start } = await project(1, "data/cache");
    disk.fill();
    const node = await start("sh", "-c", 'exec "$@" >> "$0"', join(folder, "data/cache/log"));
    await node.put("/queues/unlogged", {});
    const large = await startLargeJob(node);
    await large.finish();
    await node.reach(large.id, "succeeded");
    disk.unfill();
    await node.put("/queues/logged", {});
    await eventually(() => expect(readFileSync(`${disk.outside}/log`, "utf8")).toMatch(/^\{.*\/queues\/logged.*\}$/m));
    expect((await node.stop()).code).toBe(0);
  });
});
