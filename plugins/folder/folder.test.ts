import { randomUUID } from "node:crypto";
import { readdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PermanentError } from "@millrace/sdk";
import { channelConformance, sendWith, TestInbox } from "@millrace/sdk/testing";
import { expect, test } from "vitest";
import { contentsOf } from "../../test/support/folder-contents.ts";
import { makeProject as makeFolder, writeFiles } from "../../test/support/project.ts";
import plugin from "./index.ts";

const { folder } = plugin.channels;

const checks = channelConformance(folder, {
  source() {
    const directory = makeFolder();
    function offer(text) {
      writeFileSync(join(directory, "upload.part"), text);
      renameSync(join(directory, "upload.part"), join(directory, randomUUID()));
    }
    return { options: { directory, settle: "0s" }, offer };
  },
  destination() {
    const directory = makeFolder();
    return { options: { directory }, received: () => Object.values(contentsOf(directory)) };
  },
});
for (const { name, run } of checks) test(name, run);

test("a file that is sent again under its name is a new message, and each is archived", async () => {
  const [directory, copyTo] = [makeFolder(), makeFolder()];
  const inbox = new TestInbox();
  for (const text of ["1", "1", "2"]) {
    writeFiles(directory, { "a.csv": text, "a.csv.ok": "" });
    await inbox.run(folder, { directory, copyTo, semaphore: ".ok" });
  }
  expect(inbox.messages.map(({ name, body }) => `${name} ${body}`)).toEqual(["a.csv 1", "a.csv 1", "a.csv 2"]);
  expect([contentsOf(directory), Object.values(contentsOf(copyTo)).sort()]).toEqual([{}, ["", "", "1", "2"]]);
});

test("files that cannot be taken stay and are named, and the others go on", async () => {
  const directory = makeFolder({ huge: "1", next: "2" });
  symlinkSync(makeFolder(), join(directory, "link"));
  const inbox = new TestInbox();
  inbox.beforeCommit = ({ name }) => name === "huge" && Promise.reject(new PermanentError("it is too large"));
  await expect(inbox.run(folder, { directory, settle: "0s" })).rejects.toThrow(
    '"link" is a link that leads out of the folder; "huge" stays: it is too large',
  );
  expect([inbox.messages.length, readdirSync(directory)]).toEqual([1, ["huge", "link"]]);
});

test("an absolute folder that is missing is an error, since its share may not be mounted", async () => {
  await expect(new TestInbox().run(folder, { directory: join(makeFolder(), "in") })).rejects.toThrow("does not exist");
});

test("each record gets a name of its own, and a partner's file name stays inside the folder", async () => {
  const directory = join(makeFolder(), "out");
  await sendWith(folder, "1", { directory, semaphore: ".ok" }, { placeholders: { index: 2 } });
  await sendWith(folder, "2", { directory, name: "{name}" }, { placeholders: { name: "../up" } });
  expect(contentsOf(directory)).toEqual({ "1-2.bin": "1", "1-2.bin.ok": "", "%2E.%2Fup": "2" });
});

test("a different file of that name breaks the job, and stays", async () => {
  const directory = makeFolder({ "1.bin": "earlier" });
  await expect(sendWith(folder, "later", { directory })).rejects.toThrow(PermanentError);
  await expect(sendWith(folder, "later", { directory, name: "1", semaphore: ".bin" })).rejects.toThrow(PermanentError);
  expect(contentsOf(directory)["1.bin"]).toBe("earlier");
});
