import { expect, test } from "vitest";
import { makeProject } from "../../support/project.ts";
import { millrace } from "../../support/runtime.ts";

const bare = `import { z } from "@millrace/sdk";
export default { name: "bare", activities: { run: { input: z.object({ id: z.string() }), run() {} } } };`;
const check = (files, ...args) => millrace(["plugin", "check", ...args], { cwd: makeProject(files) });

test("in a project, `plugin check` gives each fault its line, and each missing description a warning", async () => {
  const { code, stdout } = await check({
    "plugins/bare.ts": bare,
    "plugins/faulty.ts":
      'export default {\n  name: "faulty",\n  activities: { run: { jobsPerThread: 0, run() {} } },\n};',
    "plugins/good.ts": 'export default { name: "good", description: "d", extensions: { e: { description: "d" } } };',
  });
  expect(code).toBe(1);
  expect(stdout.trim().split("\n")).toEqual([
    "bare: warning: the plugin has no description",
    "bare: warning: the activity bare.run has no description",
    'bare: warning: bare.run: input.id has no description. Add `.describe("…")`.',
    expect.stringMatching(/^plugins\/faulty\.ts:3: activities\.run\.jobsPerThread: /),
    "good: no faults",
  ]);
});

test("warnings fail the check only with --strict", async () => {
  const files = { "package.json": '{"main": "start.ts"}', "start.ts": bare };
  const [lenient, strict] = await Promise.all([check(files), check(files, "--strict", "--json")]);
  expect([lenient.code, strict.code]).toEqual([0, 1]);
  expect(JSON.parse(strict.stdout).items[0].warnings[0]).toMatch(/does not say which SDK/);
});

test.each([
  ["My Plugin", /starts with a small letter/],
  ["core", /Millrace's own/],
  ["taken", /exists, and is not empty/],
])("`plugin new` refuses the name %s", async (name, message) => {
  const { code, stderr } = await millrace(["plugin", "new", name], { cwd: makeProject({ "taken/work.txt": "" }) });
  expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
});
