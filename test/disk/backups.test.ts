import { randomBytes } from "node:crypto";
import { mkdirSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eventually } from "../support/client.ts";
import { download, feed, hook, newProfile } from "../support/hooks.ts";
import { startNode } from "../support/node.ts";
import { makeProject } from "../support/project.ts";
import { mountSmallDisk } from "./small-disk.ts";

test("an input that would take the reserve gets 507, and its part is swept, so that a smaller one fits", async () => {
  const folder = makeProject();
  mkdirSync(join(folder, "data"));
  const disk = await mountSmallDisk(join(folder, "data"), 32);
  const node = await startNode({ folder, through: disk.through, env: { MILLRACE_TOKEN: "admin" } });
  const name = await newProfile(node);
  const free = () => (statfsSync(disk.outside).bavail * statfsSync(disk.outside).bsize) / 2 ** 20;

  expect((await hook(node, name, Buffer.alloc(28 * 2 ** 20))).status).toBe(507);
  await eventually(() => expect(free()).toBeGreaterThan(20));
  const bytes = randomBytes(5 * 2 ** 20);
  const { id } = await feed(node, name, bytes);
  expect((await download(node, id)).bytes.equals(bytes)).toBe(true);
  expect((await node.get(`/jobs?profile=${name}`)).items).toHaveLength(1);
});
