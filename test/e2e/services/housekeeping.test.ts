import { existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import { writeFiles } from "../../support/project.ts";
import { runCycle, shows } from "./project.ts";

const node = await shareNode(afterAll, { args: ["--node-name", "tidy"] });
const logs = join(node.folder, "data/logs");
const archives = () => readdirSync(logs).filter((name) => name.endsWith(".zip"));
const unpacked = (name) =>
  Object.values(unzipSync(readFileSync(join(logs, name))))
    .map((bytes) => strFromU8(bytes))
    .join("");

function writeOld(path, days) {
  writeFiles(node.folder, { [path]: "old" });
  const then = new Date(Date.now() - days * 86_400_000);
  utimesSync(join(node.folder, path), then, then);
}

test("LogRotate moves the node's log into a zip when that is past its size, and loses no line", async () => {
  await node.put("/settings", { logFiles: { megabytes: 0.001 } });
  for (let turn = 0; turn < 10; turn++) {
    await node.post("/nodes/tidy/drain");
    await node.post("/nodes/tidy/resume");
    await eventually(async () => expect((await node.get("/nodes/tidy")).state).toBe("up"));
  }
  await eventually(() => {
    expect(archives()).not.toEqual([]);
    expect(archives().map(unpacked).join("") + readFileSync(join(logs, "tidy.log"), "utf8")).toBe(node.printed.stdout);
  });
  await node.put("/settings", {});
  await shows(node, "LogRotate", "waiting-to-run");
});

test("LogRotate drops old archives and packs what a crash left, and leaves other files alone", async () => {
  writeOld("data/logs/gone.20200101T000000000Z.zip", 31);
  writeOld("data/logs/tidy.20200102T000000000Z.zip", 29);
  writeOld("data/logs/tidy.20200103T000000000Z.log", 31);
  writeOld("data/logs/gone.log", 31);
  writeOld("data/logs/notes.zip", 31);
  expect(await runCycle(node, "LogRotate")).toMatchObject({ state: "succeeded", output: { dropped: 2 } });
  expect(archives()).toEqual(expect.arrayContaining(["notes.zip", "tidy.20200102T000000000Z.zip"]));
  expect(unpacked("tidy.20200103T000000000Z.zip")).toBe("old");
});

test("generalMain removes temporary files that have lain untouched for a day", async () => {
  writeOld("data/tmp/spool/old", 2);
  writeOld("data/tmp/spool/new", 0.9);
  expect(await runCycle(node, "generalMain")).toMatchObject({
    activity: "system.sweep",
    output: { temporaryFiles: 1 },
  });
  expect(["old", "new"].filter((name) => existsSync(join(node.folder, "data/tmp/spool", name)))).toEqual(["new"]);
});
