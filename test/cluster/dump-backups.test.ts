import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { eventually } from "../support/client.ts";
import { download, feed, newProfile } from "../support/hooks.ts";
import { startNode } from "../support/node.ts";
import { makeProject } from "../support/project.ts";
import { dumpFile, dumpOf, newDatabase, restoreInto } from "./dump-records.ts";

test("small and large backups move from libSQL to PostgreSQL and back, and are found and restarted there", async () => {
  let node = await startNode({ env: { MILLRACE_DATABASE: "" } });
  const [plain, indexed] = [await newProfile(node), await newProfile(node, { backup: { index: true } })];
  const large = randomBytes(2 * 2 ** 20 + 5);
  const [{ id }, small] = [await feed(node, plain, large), await feed(node, indexed, "a needle")];

  for (const kind of ["PostgreSQL", "libSQL"]) {
    expect((await dumpOf(node, ["all.dump"])).code).toBe(0);
    const [folder, database] = [makeProject(), await newDatabase(kind)];
    expect(await restoreInto(folder, database, dumpFile(node))).toMatchObject({ code: 0 });
    await node.stop();
    node = await startNode({ folder, env: { MILLRACE_DATABASE: database } });
    const restart = await node.reach((await node.post(`/jobs/${id}/restart`)).id, "succeeded");
    expect((await download(node, restart.id)).bytes.equals(large)).toBe(true);
    await eventually(async () =>
      expect((await node.get("/backups?q=needle")).items).toMatchObject([{ jobId: small.id }]),
    );
  }
});
