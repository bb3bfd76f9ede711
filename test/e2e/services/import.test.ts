import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import { writeFiles } from "../../support/project.ts";
import { act, runCycle, shows, statusOf } from "./project.ts";

const node = await shareNode(afterAll);
const receive = (directory) => ({ channel: "folder", directory, interval: "100ms", settle: "0ms" });
const waits = (path) => existsSync(join(node.folder, path));
const taken = (path) => eventually(() => expect(waits(path)).toBe(false));
const alerts = async (state) => (await node.get(`/alerts?kind=service-failing&state=${state}`)).items;

writeFiles(node.folder, { "north/first": "1", "south/first": "1" });
for (const name of ["north", "south"]) await node.put(`/profiles/${name}`, { receive: receive(name) });

test("each polling profile has a child of Import, which nobody can define, delete or put a service under", async () => {
  const { items } = await node.get("/services?parent=Import");
  expect(items.map(({ name, status }) => `${name} ${status.kind}`).sort()).toEqual([
    "Import.north managed",
    "Import.south managed",
  ]);
  const spec = { activity: "core.echo" };
  expect((await node.request("PUT", "/services/Import.north", spec)).status).toBe(409);
  expect((await node.request("DELETE", "/services/Import.north")).status).toBe(409);
  expect((await node.request("PUT", "/services/below", { ...spec, parent: "Import.north" })).status).toBe(422);
});

test("resuming Import restores each child's own state, and a disabled one stays so when its profile is edited", async () => {
  await act(node, "Import.south", "disable");
  await act(node, "Import", "stop");
  await shows(node, "Import", { state: "stopped", still: true });
  expect(await statusOf(node, "Import.north")).toMatchObject({ state: "stopped", stoppedBy: "Import" });
  writeFiles(node.folder, { "north/second": "2", "south/second": "2" });
  await node.put("/profiles/south", { receive: { ...receive("south"), interval: "150ms" } });

  await act(node, "Import", "resume");
  await taken("north/second");
  expect([(await statusOf(node, "Import.south")).state, waits("south/second")]).toEqual(["disabled", true]);
  await act(node, "Import.south", "enable");
  await taken("south/second");
});

test("the watchdog reports a channel that keeps failing, and the alert ends when that works again", async () => {
  writeFiles(node.folder, { west: "a file where the folder should be" });
  await node.put("/profiles/west", { receive: receive("west/in") });
  await eventually(async () => expect((await statusOf(node, "Import.west")).failures).toBeGreaterThanOrEqual(3));
  await runCycle(node, "watchdog");
  expect(await alerts("open")).toMatchObject([{ subject: "Import.west", link: "#/services/Import.west" }]);

  rmSync(join(node.folder, "west"));
  writeFiles(node.folder, { "west/in/late": "3" });
  await act(node, "Import.west", "run");
  await taken("west/in/late");
  await eventually(async () => expect(await alerts("resolved")).toMatchObject([{ subject: "Import.west" }]));
});
