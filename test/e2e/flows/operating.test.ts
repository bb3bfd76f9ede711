import { expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { startNode } from "../../support/node.ts";
import { millrace } from "../../support/runtime.ts";
import { onTerminal } from "../secrets/terminal.ts";
import { echo, flowsOn, stepsPlugin, work } from "./steps-plugin.ts";

const files = { "plugins/steps.ts": stepsPlugin };

test("after kill -9 in the middle of a fan-out, only what was under way runs again, and the run is swept in its time", async () => {
  const first = await startNode({ files });
  const { define, start, open, ran } = flowsOn(first);
  const each = work(
    "='item-' & item",
    { value: "=item", gate: "=item > 3 ? 'gate'" },
    { forEach: "=[1..6]", concurrency: 2 },
  );
  const join = work("join", { value: "=steps.each.output" }, { after: ["each"] });
  const started = await start(await define({ keep: "1s", steps: { each, join } }));
  await eventually(() => expect(ran("item-")).toHaveLength(5));
  await first.stop("SIGKILL");

  open("gate");
  const second = await startNode({ folder: first.folder });
  expect((await second.reach(started.id, "succeeded", 60_000)).output.join).toEqual([1, 2, 3, 4, 5, 6]);
  expect(ran("item-").sort().join("").replaceAll("item-", "")).toBe("12344556");
  expect(ran("join")).toHaveLength(1);
  await eventually(async () => expect((await second.request("GET", `/runs/${started.id}`)).status).toBe(404));
  await second.post("/services/generalMain/run");
  await eventually(async () => {
    const { items } = await second.get("/jobs?service=generalMain");
    expect(items.some(({ output }) => output?.runRecords > 0)).toBe(true);
  });
}, 120_000);

test("the command line starts, confirms, follows, lists and resumes runs", async () => {
  const node = await startNode({ files });
  const { define, open } = flowsOn(node);
  const cli = (...words) => millrace(words, { cwd: node.folder });
  const load = work("='load-' & item", { mend: "=item = 'b' ? 'mended'" }, { forEach: ["a", "b"] });
  const steps = { load, check: echo("=parameters.day", { after: ["load"] }) };
  await define({ confirm: true, parameters: { day: { type: "string" } }, steps }, "nightly");
  const start = ["flows", "start", "nightly", '{"day": "monday"}', "--batch-key", "=day"];
  expect(await cli(...start)).toMatchObject({ code: 1, stderr: expect.stringContaining("add --yes") });
  expect((await onTerminal(start, node.folder, [["[y/N]", ""]])).screen).toContain("nothing was done");

  const broken = await cli(...start, "--yes", "--wait");
  const [, id] = /Started run (\d+) of nightly: batch 1, revision 1/.exec(broken.stderr);
  const [, job] = /^load +broken +(\d+) +1\/2, 1 broken +item 1 broke: load-b is not mended$/m.exec(broken.stdout);
  expect(broken).toMatchObject({ code: 1, stderr: expect.stringContaining(`millrace runs resume ${id}`) });
  expect((await cli("runs", "steps", id, job, "--state", "broken")).stdout).toMatch(/^STEP.*\n1: "b" +broken.*\n$/);

  open("mended");
  const resumed = await cli("runs", "resume", id, "--wait", "--json");
  expect([resumed.code, JSON.parse(resumed.stdout).steps.check.output]).toEqual([0, "monday"]);
  expect((await onTerminal(start, node.folder, [["[y/N]", "y"]])).screen).toContain("batch 1, revision 2");
  const [runs, batches, flows] = await Promise.all([
    cli("runs", "--flow", "nightly"),
    cli("runs", "batches"),
    cli("flows"),
  ]);
  expect(runs.stdout).toMatch(new RegExp(`^${id} +nightly +1 +monday +1 +succeeded`, "m"));
  expect(batches.stdout).toMatch(/^1 +monday .* nightly 2 \w+, nightly 1 succeeded$/m);
  expect(flows.stdout).toMatch(/^nightly +2 /m);
}, 120_000);
