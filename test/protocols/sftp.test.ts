import { execFileSync } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, chmodSync, readdirSync, renameSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { PermanentError } from "@millrace/sdk";
import { channelConformance, sendWith, TestInbox } from "@millrace/sdk/testing";
import ssh2 from "ssh2";
import { afterAll, expect, onTestFinished, test } from "vitest";
import plugin from "../../plugins/sftp/index.ts";
import { contentsOf } from "../support/folder-contents.ts";
import { writeFiles } from "../support/project.ts";
import { startOpenSsh } from "./servers/openssh.ts";
import { tripwire } from "./tripwire.ts";

const { sftp } = plugin.channels;
const server = await startOpenSsh();
afterAll(server.remove);

const large = randomBytes(3_000_000).toString("hex");
const texts = (inbox) => inbox.messages.map(({ name, body }) => [name, String(body)]);

const checks = channelConformance(sftp, {
  source() {
    const options = { ...server.newFolder(), settle: "0s" };
    function offer(text) {
      const path = join(options.directory, randomUUID());
      writeFileSync(`${path}.part`, text);
      renameSync(`${path}.part`, path);
    }
    return { options, offer };
  },
  destination() {
    const options = server.newFolder();
    return { options, received: () => Object.values(contentsOf(options.directory)) };
  },
});
for (const { name, run } of checks) test(name, run);

test("a host key is known by its line or its fingerprint, of whichever type", async () => {
  const fingerprint = execFileSync("ssh-keygen", ["-lf", join(server.folder, "ed25519.pub")], {
    encoding: "utf8",
  }).split(" ")[1];
  for (const hostKey of [`# a comment\n[host]:22 ${server.read("rsa.pub")}`, [server.read("user.pub"), fingerprint]]) {
    await expect(sendWith(sftp, "1", { ...server.newFolder(), hostKey })).resolves.toHaveProperty("file");
  }
  const options = { ...server.newFolder(), hostKey: server.read("user.pub") };
  const refusal = await sendWith(sftp, "1", options).catch((error) => error);
  expect(refusal).toBeInstanceOf(PermanentError);
  expect(refusal.message).toContain(`shows the key ssh-ed25519 ${fingerprint}, which is not in hostKey`);
  expect(readdirSync(options.directory)).toEqual([]);
});

test("a password goes only to a server whose key is known", async () => {
  const passwords = [];
  const asking = new ssh2.Server({ hostKeys: [server.read("ed25519")] }, (client) =>
    client
      .on("error", () => {})
      .on("authentication", (attempt) => {
        if (attempt.method !== "keyboard-interactive") return attempt.reject(["keyboard-interactive"]);
        attempt.prompt("Password:", (answers) => attempt.reject(void passwords.push(...answers)));
      }),
  ).listen(0, "127.0.0.1");
  onTestFinished(() => void asking.close());
  await once(asking, "listening");
  const options = { ...server.newFolder(), port: asking.address().port, privateKey: undefined, password: "sesame" };
  await expect(sendWith(sftp, "1", { ...options, hostKey: server.read("user.pub") })).rejects.toThrow("not in hostKey");
  expect(passwords).toEqual([]);
  await expect(sendWith(sftp, "1", options)).rejects.toThrow("refuses the login");
  expect(passwords).toEqual(["sesame"]);
});

/** An sshd that is not root can check no password. So this takes the logins, in this order, and hands SFTP on to it. */
async function startGate(methods) {
  const { host, port, user: username, privateKey } = server.newFolder();
  const gate = new ssh2.Server({ hostKeys: [server.read("ed25519")] }, (client) => {
    const open = [...methods];
    client.on("error", () => {});
    client.on("authentication", (attempt) => {
      const judge = (isRight) => {
        if (isRight) open.shift();
        return open.length === 0 ? attempt.accept() : attempt.reject([open[0]], isRight);
      };
      if (attempt.method !== open[0]) judge(false);
      else if (attempt.method === "password") judge(attempt.password === "sésame");
      else if (attempt.method === "publickey") attempt.signature ? judge(true) : attempt.accept();
      else attempt.prompt("Password:", ([answer]) => judge(answer === "sésame"));
    });
    client.on("session", (accept) =>
      accept().on("subsystem", (acceptSubsystem) => {
        const near = acceptSubsystem();
        const onward = new ssh2.Client().on("error", () => {}).connect({ host, port, username, privateKey });
        onward.on("ready", () => onward.subsys("sftp", (_, far) => near.pipe(far).pipe(near)));
        client.on("close", () => onward.end());
      }),
    );
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void gate.close());
  await once(gate, "listening");
  return gate.address().port;
}

test.for(["password", "keyboard-interactive", "publickey,password", "password,publickey"])(
  "a file is delivered to a server whose login is by %s",
  async (methods) => {
    const options = { ...server.newFolder(), port: await startGate(methods.split(",")), name: "a" };
    if (!methods.includes("publickey")) options.privateKey = undefined;
    await sendWith(sftp, "1", { ...options, password: "sésame" });
    expect(contentsOf(options.directory)).toEqual({ a: "1" });
  },
);

test("a server that says nothing is given up, for a retry", async () => {
  const silent = createServer((socket) => socket.resume()).listen(0, "127.0.0.1");
  onTestFinished(() => void silent.close());
  await once(silent, "listening");
  const options = { ...server.newFolder(), port: silent.address().port, timeout: "100ms" };
  await expect(sendWith(sftp, "1", options)).rejects.toMatchObject({
    name: "Error",
    message: expect.stringMatching(/silent|Timed out/),
  });
});

test("a download that the server's death cuts off is not accepted, and is taken whole later", async () => {
  const wire = await tripwire(server, 2_500_000);
  const options = { ...server.newFolder(), port: wire.port, settle: "0s" };
  writeFiles(options.directory, { "large.txt": large });
  const inbox = new TestInbox();
  await expect(inbox.run(sftp, options)).rejects.toThrow("the SFTP server");
  await wire.tripped;
  expect([inbox.messages.length, readdirSync(options.directory)]).toEqual([0, ["large.txt"]]);

  await server.start();
  await inbox.run(sftp, options);
  expect([inbox.messages.map(({ body }) => String(body) === large), readdirSync(options.directory)]).toEqual([
    [true],
    [],
  ]);
});

test("a file whose server dies between the backup and the deletion makes one job", async () => {
  const options = { ...server.newFolder(), settle: "0s" };
  writeFiles(options.directory, { a: "1" });
  const inbox = new TestInbox();
  inbox.afterCommit = server.kill;
  await expect(inbox.run(sftp, options)).rejects.toThrow("the SFTP server");
  inbox.afterCommit = undefined;
  await server.start();
  await inbox.run(sftp, options);
  expect([texts(inbox), contentsOf(options.directory)]).toEqual([[["a", "1"]], {}]);
});

test("an upload that the server's death cuts off has no final name, and its retry clears it away", async () => {
  const wire = await tripwire(server, 4_000_000);
  const options = { ...server.newFolder(), port: wire.port, name: "large.txt" };
  await expect(sendWith(sftp, large, options, { key: "k" })).rejects.toMatchObject({ name: "Error" });
  await wire.tripped;
  expect(readdirSync(options.directory)).toEqual([expect.stringMatching(/^\.millrace-.*\.part$/)]);

  await server.start();
  await sendWith(sftp, large, options, { key: "k" });
  expect(Object.entries(contentsOf(options.directory)).map(([name, text]) => [name, text === large])).toEqual([
    ["large.txt", true],
  ]);
});

test("a different file of that name is kept, unless the definition says otherwise", async () => {
  const options = { ...server.newFolder(), name: "new/{profile}.txt", semaphore: ".ok" };
  await sendWith(sftp, "one", options);
  await expect(sendWith(sftp, "two", options)).rejects.toThrow(PermanentError);
  const { file } = await sendWith(sftp, "two", { ...options, ifDifferent: "suffix", semaphore: undefined });
  expect(file).toMatch(/new\/test\.[\da-f]{12}\.txt$/);
  expect(contentsOf(join(options.directory, "new"))["test.txt"]).toBe("one");
  await sendWith(sftp, "three", { ...options, ifDifferent: "replace" });
  expect(contentsOf(join(options.directory, "new"))).toEqual({
    "test.txt": "three",
    "test.txt.ok": "",
    [file.split("/").at(-1)]: "two",
  });
});

test("a file is taken only once two looks, far enough apart, have seen it the same", async () => {
  const options = { ...server.newFolder(), settle: "1h" };
  writeFiles(options.directory, { a: "1" });
  utimesSync(join(options.directory, "a"), 5, 5);
  const inbox = new TestInbox();
  await inbox.run(sftp, options);
  expect(texts(inbox)).toEqual([]);
  await inbox.run(sftp, { ...options, settle: "200ms" });
  expect(texts(inbox)).toEqual([["a", "1"]]);
});

test("a new file with the name, size and time of the last is a new message, and one that grew is not deleted", async () => {
  const options = { ...server.newFolder(), settle: "0s" };
  const inbox = new TestInbox();
  for (const text of ["1", "2"]) {
    writeFiles(options.directory, { a: text });
    utimesSync(join(options.directory, "a"), 5, 5);
    if (text === "2") inbox.afterCommit = () => appendFileSync(join(options.directory, "a"), "3");
    await inbox.run(sftp, options);
  }
  expect([texts(inbox).flat(), contentsOf(options.directory)]).toEqual([["a", "1", "a", "2"], { a: "23" }]);
});

test("files move with their semaphores, and those that cannot be taken are named while the rest go on", async () => {
  const folder = server.newFolder();
  const moveTo = join(folder.directory, "done/today");
  const files = {
    "a.csv": "0",
    "a.csv.ok": "",
    "b é\n.csv": "1",
    "b é\n.csv.ok": "",
    "c.csv": "2",
    "d.txt": "3",
    "d.txt.ok": "",
  };
  writeFiles(folder.directory, files);
  chmodSync(join(folder.directory, "a.csv"), 0);
  symlinkSync(join(server.folder, "user"), join(folder.directory, "link.csv"));
  const inbox = new TestInbox();
  await expect(inbox.run(sftp, { ...folder, pattern: ".*\\.csv", semaphore: ".ok", moveTo })).rejects.toThrow(
    /"link.csv" is not a regular file; "a.csv" stays: .*Permission denied/,
  );
  expect([texts(inbox), contentsOf(moveTo)]).toEqual([[["b é\n.csv", "1"]], { "b é\n.csv": "1", "b é\n.csv.ok": "" }]);
});
