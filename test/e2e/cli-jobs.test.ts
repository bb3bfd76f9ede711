import { afterAll, expect, onTestFinished, test } from "vitest";
import { eventually } from "../support/client.ts";
import { shareNode } from "../support/node.ts";
import { millrace, spawnMillrace } from "../support/runtime.ts";

const node = await shareNode(afterAll, {
  files: {
    "plugins/shop.ts": `
      import { definePlugin, PermanentError } from "@millrace/sdk";
      export default definePlugin({ name: "shop", activities: {
        check: { async run({ fault }, job) {
          const first = await job.step("note", () => fault ?? "none");
          if (fault) throw new PermanentError(fault);
          return { first };
        } },
        chatty: { run({ lines }, job) { for (let n = 0; n < lines; n++) job.log.info("line " + n); } },
      } });`,
  },
});
const cli = (...args) => millrace(["jobs", ...args], { cwd: node.folder });
const json = async (...args) => JSON.parse((await cli(...args, "--json")).stdout);

async function fill(queue, count, activity, input, options = {}) {
  await node.put(`/queues/${queue}`, {});
  const jobs = Array(count).fill({ activity, input, queue, ...options });
  return (await node.post("/jobs/batch", { jobs })).ids;
}

test("the list is filtered, and a job takes one row whatever its error holds", async () => {
  const { id } = await node.run("shop.check", { fault: "no\x1b[31m\nstock" });
  await node.run("shop.check", {});
  const [heading, ...rows] = (await cli("--state", "broken", "--activity", "shop.check")).stdout.trim().split("\n");
  expect(heading).toMatch(/^ID +ACTIVITY +QUEUE +STATE +ATTEMPTS +CREATED +ERROR$/);
  expect(rows.map((row) => row.split(/ {2,}/))).toEqual([
    [id, "shop.check", "standard", "broken", "1", expect.stringMatching(/^[\d-]+T[\d:]+Z$/), "no\\u001b[31m stock"],
  ]);
});

test("a page names the cursor of the next, and --all takes every page", async () => {
  const ids = (await fill("many", 1005, "core.echo", {}, { delay: "1d" })).reverse();
  const cursor = /--cursor (\S+)/.exec((await cli("--queue", "many", "--limit", "2")).stderr)[1];
  const second = await json("list", "--queue", "many", "--limit", "2", "--cursor", cursor);
  expect(second.items.map(({ id }) => id)).toEqual(ids.slice(2, 4));
  expect((await json("--queue", "many", "--all")).items.map(({ id }) => id)).toEqual(ids);
});

test("show gives a job's input, error and attempts", async () => {
  const { id } = await node.run("shop.check", { fault: "no stock" });
  const { stdout } = await cli("show", id);
  expect(stdout).toMatch(/^State +broken$[\s\S]*"fault": "no stock"[\s\S]*^Error +no stock$[\s\S]*^1 +failed/m);
  expect(await json("show", id)).toEqual(await node.get(`/jobs/${id}`));
});

test("logs prints the lines oldest first, as text or as one JSON object a line", async () => {
  const { id } = await node.run("shop.chatty", { lines: 120 });
  const expected = Array.from({ length: 120 }, (_, n) => `line ${n}`);
  expect((await cli("logs", id)).stdout.match(/line \d+/g)).toEqual(expected);
  const lines = (await cli("logs", id, "--json")).stdout.trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).message)).toEqual(expected);
});

test("why explains a wait, and logs --follow lasts until the job has ended", async () => {
  await node.put("/queues/held", { enabled: false });
  const id = await node.enqueue("shop.chatty", { lines: 2 }, { queue: "held" });
  expect((await cli("why", id)).stdout).toMatch(/^queue-paused: .*held/);
  expect(await json("why", id)).toMatchObject({ reason: "queue-paused" });

  const { child, printed, ended } = spawnMillrace(["jobs", "logs", id, "--follow"], { cwd: node.folder });
  onTestFinished(() => void child.kill("SIGKILL"));
  await eventually(() => expect(printed.stderr).toContain("queue-paused"));
  await node.post("/queues/held/resume");
  expect(await ended).toMatchObject({ code: 0, stdout: expect.stringMatching(/line 0\n.*line 1\n$/) });
});

test("a running job cannot be removed until it is cancelled", async () => {
  const id = await node.enqueue("core.sleep", { ms: 600_000 });
  await node.reach(id, "running");
  expect(await cli("remove", id)).toMatchObject({ code: 1, stderr: expect.stringContaining("running") });
  expect((await cli("cancel", id)).stdout).toBe(`Job ${id} is cancelled.\n`);
  expect((await cli("remove", id)).code).toBe(0);
  expect(await cli("show", id)).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(id) });
});

test.each([
  ["keeps its finished steps", [], "no stock"],
  ["repeats its steps with --forget-steps", ["--forget-steps"], "none"],
])("a job that is retried with corrected input %s", async (_case, flags, first) => {
  const { id } = await node.run("shop.check", { fault: "no stock" });
  expect((await cli("retry", id, "--input", "{}", ...flags)).code).toBe(0);
  expect((await node.reach(id, "succeeded")).output).toEqual({ first });
});

test("a filter cancels, retries and removes the jobs that match, and no others", async () => {
  const ids = await fill("bulk", 3, "core.echo", {}, { delay: "1d" });
  const bystander = await node.enqueue("core.echo", {}, { delay: "1d" });
  expect((await cli("cancel", "--state", "scheduled", "--queue", "bulk")).stdout).toBe("Cancelled 3 jobs.\n");
  expect(await json("retry", "--state", "cancelled", "--queue", "bulk")).toEqual({ count: 3 });
  for (const id of ids) await node.reach(id, "succeeded");
  expect((await cli("remove", "--state", "succeeded", "--queue", "bulk")).stdout).toBe("Removed 3 jobs.\n");
  expect(await cli("--queue", "bulk")).toEqual({ code: 0, stdout: "", stderr: "No jobs found.\n" });
  expect((await node.get(`/jobs/${bystander}`)).state).toBe("scheduled");
});

test.each([
  [["remove"], /give a job's id, or --state/],
  [["remove", "1", "--state", "broken"], /not both/],
  [["remove", "--state", "broken", "--queue", ""], /--queue is empty/],
  [["remove", "--state", "running"], /succeeded, broken, cancelled/],
  [["retry", "--state", "broken", "--input", "{}"], /cannot be used with/],
  [["show", ".."], /names none of the jobs/],
  [["shwo", "1"], /"shwo" is out of place.*show/],
  [["--limit", "0"], /from 1 to 1000/],
])("jobs %j is refused with its cause", async (args, cause) => {
  expect(await cli(...args)).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(cause) });
});
