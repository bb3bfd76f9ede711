import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { createDatabase } from "../support/database.ts";
import { startNode } from "../support/node.ts";
import { makeProject, writeFiles } from "../support/project.ts";
import { millrace } from "../support/runtime.ts";
import { visitor } from "../support/visitor.ts";
import { MILLRACE_SECRET_KEY } from "./fixture.ts";

/** Release 0.1.0 wrote it, with the fixtures' key and this plugin. A restore loads it at its own format, and then migrates it. */
const dump = fileURLToPath(new URL("fixtures/schema-0002/millrace.dump", import.meta.url));
const plugin = `
  import { defineActivity, definePlugin, PermanentError, secret, z } from "@millrace/sdk";
  import { existsSync } from "node:fs";

  export default definePlugin({
    name: "old",
    activities: {
      signIn: defineActivity({
        input: z.object({ password: secret() }),
        run: async ({ password }, job) => [password.length, (await job.secret("kept")).length],
      }),
      count: defineActivity({
        async run(_input, job) {
          const runs = ((await job.state.get("runs")) ?? 0) + 1;
          await job.state.set("runs", runs);
          const first = await job.step("first", () => runs);
          job.log.info("counted", { runs });
          if (!existsSync(job.path("mended"))) throw new PermanentError("not mended");
          return { first, runs };
        },
      }),
    },
  });`;

test.each(["libsql", "postgres"])("what release 0.1.0 stored opens whole on %s, and its jobs go on", async (kind) => {
  const folder = makeProject({ "plugins/old.ts": plugin });
  const env = { MILLRACE_SECRET_KEY, MILLRACE_DATABASE: kind === "postgres" ? await createDatabase() : "" };
  expect(await millrace(["restore", dump, folder], { env })).toMatchObject({ code: 0 });
  const node = await startNode({ folder, env });

  const counts = async (queue) => (await node.get(`/queues/${queue}`)).status.counts;
  expect(await counts("standard")).toMatchObject({ succeeded: 1, broken: 1, queued: 1, scheduled: 1 });
  const first = '{"n":12345678901234567890,"text":"žluť\\u0000"}';
  expect((await node.request("GET", "/jobs/1")).text).toContain(`"output":${first}`);
  const repeat = await node.request(
    "POST",
    "/jobs",
    `{"activity":"core.echo","input":${first},"idempotencyKey":"once"}`,
  );
  expect(repeat.body.id).toBe("1");
  expect((await node.get("/jobs/2/logs")).items).toMatchObject([{ message: "counted" }]);
  expect(await node.get("/jobs/3/why")).toMatchObject({ reason: "locked", holder: "2" });

  writeFiles(folder, { mended: "" });
  await node.post("/jobs/2/retry");
  expect((await node.reach("2", "succeeded")).output).toEqual({ first: 1, runs: 2 });
  await node.reach("3", "succeeded");
  await node.post("/queues/paused/resume");
  expect(await node.reach("4", "succeeded")).toMatchObject({ output: [12, 12], context: "shop", priority: 2 });

  const browser = visitor(node.url);
  await browser.signIn("operator", "a password of the fixture");
  expect((await browser.request("GET", "/me")).body.role).toBe("operator");
  expect((await node.get("/audit?action=createUser")).items).toHaveLength(1);
});
