import { afterAll, expect, onTestFinished, test } from "vitest";
import { eventually } from "../support/client.ts";
import { shareNode, startNode } from "../support/node.ts";
import { writeFiles } from "../support/project.ts";
import { millrace, spawnMillrace } from "../support/runtime.ts";

const node = await shareNode(afterAll, {
  files: {
    "plugins/shop.ts": `
      import { existsSync } from "node:fs";
      import { setTimeout } from "node:timers/promises";
      import { definePlugin, PermanentError } from "@millrace/sdk";
      export default definePlugin({ name: "shop", activities: {
        gated: { async run({ gate }, job) {
          job.log.info("at the gate", { order: 7 });
          job.progress({ done: 1 });
          while (!existsSync(gate)) await setTimeout(20);
          console.log("through");
          return "done";
        } },
        refuse: { run(text, job) { job.log.warn(text); throw new PermanentError(text); } },
        flaky: { run() { throw new Error("the bank is closed"); } },
      } });`,
  },
});
const cli = (args, options = {}) => millrace(["run", ...args], { cwd: node.folder, ...options });

function follow(args, cwd = node.folder) {
  const running = spawnMillrace(["run", ...args], { cwd });
  onTestFinished(() => void running.child.kill("SIGKILL"));
  const says = (pattern) => eventually(() => expect(running.printed.stderr).toMatch(pattern));
  return { ...running, says, id: () => /Following job (\S+)\./.exec(running.printed.stderr)[1] };
}

test("stdout holds the result alone, with every digit of a large integer", async () => {
  const { code, stdout } = await cli(["core.echo", '{"id": 8202522731445525542}']);
  expect({ code, stdout }).toEqual({ code: 0, stdout: '{\n  "id": 8202522731445525542\n}\n' });
});

test("the input is an empty object unless one is given, and null is one", async () => {
  expect((await cli(["core.echo"])).stdout).toBe("{}\n");
  expect((await cli(["core.echo", "null"])).stdout).toBe("null\n");
});

test("the log and the progress show while the job runs, each line once", async () => {
  const running = follow(["shop.gated", JSON.stringify({ gate: `${node.folder}/gate` })]);
  await running.says(/info +at the gate {"order":7}/);
  await running.says(/Progress: {"done":1}/);
  writeFiles(node.folder, { gate: "" });
  const { code, stdout, stderr } = await running.ended;
  expect({ code, stdout }).toEqual({ code: 0, stdout: '"done"\n' });
  expect(stderr.match(/at the gate|through/g)).toEqual(["at the gate", "through"]);
});

test("a job that waits says why, and is followed on to its end", async () => {
  await node.put("/queues/held", { enabled: false });
  const running = follow(["core.echo", "1", "--queue", "held"]);
  await running.says(/Waiting \(queue-paused\)/);
  await node.post("/queues/held/resume");
  expect(await running.ended).toMatchObject({ code: 0, stdout: "1\n" });
});

test("a failed attempt is shown while the retry is awaited, and a cancel fails the command", async () => {
  const running = follow(["shop.flaky"]);
  await running.says(/Attempt 1 failed: the bank is closed\nWaiting \(retry-wait\)/);
  await node.post(`/jobs/${running.id()}/cancel`);
  expect(await running.ended).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("was cancelled") });
});

test("a broken job fails the command, and its text cannot steer the terminal or forge a line", async () => {
  const { code, stdout, stderr } = await cli(["shop.refuse", JSON.stringify("no\x1b[2J\x9b\rway\nerror: forged")]);
  expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
  expect(stderr).toContain("is broken: no\\u001b[2J\\u009b\\u000dway\n    error: forged");
  expect(stderr.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
});

test("--json prints the whole job, with control characters escaped and intact", async () => {
  const text = "\0\x7f\x9b\u202e\ud800";
  const { stdout } = await cli(["core.echo", JSON.stringify(text), "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ state: "succeeded", output: text });
  expect(stdout).toMatch(/^[\n -~]+$/);
});

test("--no-wait prints the id of a job that has all the options given", async () => {
  const args = ["core.echo", "--no-wait", "--priority", "-2", "--lock-key", "k", "--idempotency-key", "once"];
  args.push("--run-at", "2099-01-31T08:00:00Z");
  const { stdout } = await cli(args);
  const job = await node.get(`/jobs/${stdout.trim()}`);
  expect(job).toMatchObject({ state: "scheduled", priority: -2, lockKey: "k", runAt: "2099-01-31T08:00:00.000Z" });
  expect(JSON.parse((await cli([...args, "--json"])).stdout)).toEqual({ id: job.id, state: "scheduled" });
});

test("--delay puts the job off", async () => {
  const job = await node.get(`/jobs/${(await cli(["core.echo", "--no-wait", "--delay", "2h"])).stdout.trim()}`);
  expect((Date.parse(job.runAt) - Date.parse(job.createdAt)) / 3_600_000).toBeCloseTo(2);
});

test("the input comes from stdin, or from a file as Windows saves it", async () => {
  writeFiles(node.folder, { "order.json": '\uFEFF{\r\n"to": "Müller"\r\n}\r\n' });
  expect(JSON.parse((await cli(["core.echo", "--input-file", "order.json"])).stdout)).toEqual({ to: "Müller" });
  expect((await cli(["core.echo", "--input-file", "-"], { stdin: '"piped"' })).stdout).toBe('"piped"\n');
});

test.each([
  ["input that is not JSON", ["core.echo", "{id: 1}"], "", /the input is not JSON.*Quote it/],
  ["a trailing comma", ["core.echo", "--input-file", "-"], '{\n"a": 1,\n}', /standard input is not JSON at line 3/],
  ["an empty input", ["core.echo", "--input-file", "-"], "", /is empty/],
  ["Latin-1", ["core.echo", "--input-file", "-"], Buffer.from('"ü"', "latin1"), /is not UTF-8/],
  ["an endless file", ["core.echo", "--input-file", "/dev/zero"], "", /larger than 10 MB/],
  ["a missing file", ["core.echo", "--input-file", "none.json"], "", /none.json cannot be read/],
  ["input given twice", ["core.echo", "1", "--input-file", "-"], "", /given twice/],
  ["a priority out of range", ["core.echo", "--priority", "3"], "", /from -2 to 2/],
  ["an unknown activity", ["core.ecko"], "", /core\.ecko/],
  ["input against the schema", ["core.sleep", '{"ms": "long"}'], "", /\bms\b/],
])("%s is refused with its cause", async (_case, args, stdin, cause) => {
  expect(await cli(args, { stdin })).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(cause) });
});

test("a reader that leaves early causes no error", async () => {
  writeFiles(node.folder, { "long.json": JSON.stringify(Array(100_000).fill(1)) });
  const running = follow(["core.echo", "--input-file", "long.json"]);
  running.child.stdout.once("data", () => running.child.stdout.destroy());
  expect(await running.ended).toMatchObject({ code: 0, stderr: expect.stringMatching(/^Following job .*\n$/) });
});

test("when the node dies, the error says that the job was accepted", async () => {
  const doomed = await startNode();
  const running = follow(["core.echo", "--delay", "1d"], doomed.folder);
  await running.says(/Waiting \(delayed\)/);
  await doomed.stop("SIGKILL");
  const { code, stderr } = await running.ended;
  expect(code).toBe(1);
  expect(stderr).toContain(`Job ${running.id()} was accepted`);
});
