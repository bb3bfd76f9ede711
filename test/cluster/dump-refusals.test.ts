import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { eventually } from "../support/client.ts";
import { createDatabase, query } from "../support/database.ts";
import { shareNode, startNode } from "../support/node.ts";
import { makeProject } from "../support/project.ts";
import { millrace, spawnMillrace } from "../support/runtime.ts";
import { dumpOf, newDatabase, restoreInto } from "./dump-records.ts";

const source = await shareNode(afterAll, { env: { MILLRACE_DATABASE: "" } });
const { id } = await source.run("core.echo", "precious");
const dump = (await dumpOf(source)).stdout;

const failure = (words) => ({ code: 1, stderr: expect.stringContaining(words) });

test("a restore makes its folder if that does not exist", async () => {
  const parent = makeProject({ "given.dump": dump });
  const folder = join(parent, "new-project");
  expect((await restoreInto(folder, "", join(parent, "given.dump"))).code).toBe(0);
  const node = await startNode({ folder, env: { MILLRACE_DATABASE: "" } });
  expect((await node.get(`/jobs/${id}`)).output).toBe("precious");
});

describe.each(["libSQL", "PostgreSQL"])("a restore into %s", (kind) => {
  async function target() {
    const folder = makeProject();
    const database = await newDatabase(kind);
    return {
      restore(text) {
        writeFileSync(join(folder, "given.dump"), text);
        return restoreInto(folder, database, join(folder, "given.dump"));
      },
      start: () => startNode({ folder, env: { MILLRACE_DATABASE: database } }),
    };
  }

  test("refuses a dump that is cut short, damaged or too new, and leaves nothing of it behind", async () => {
    const { restore, start } = await target();
    for (const [text, words] of [
      [dump.slice(0, dump.indexOf('{"end"')), "cut short"],
      [dump.slice(0, dump.indexOf("precious")), "cut short"],
      [dump.replace("precious", "previous"), "checksum does not match"],
      [dump.replace("precious", '"'), "a line is not JSON"],
      [dump + dump, "follows its end marker"],
      [dump.replace(/"migration":\d+/, '"migration":999'), "newer release"],
      [dump.replace('"format":1', '"format":2'), "newer release"],
      ["SQLite format 3", "not a file that"],
    ])
      expect(await restore(text)).toMatchObject(failure(words));
    expect((await restore(dump)).code).toBe(0);
    expect((await (await start()).get("/jobs")).items).toMatchObject([{ id, output: "precious" }]);
  });

  test("refuses a live node, takes a database that a node was only started on, and overwrites no job", async () => {
    const { restore, start } = await target();
    const node = await start();
    expect(await restore(dump)).toMatchObject(failure("Stop it first"));
    await node.stop();
    expect((await restore(dump)).code).toBe(0);
    expect(await restore(dump)).toMatchObject(failure('not empty: its table "jobs"'));
  });

  test("overwrites no definition", async () => {
    const { restore, start } = await target();
    const node = await start();
    await node.put("/queues/mine", {});
    await node.stop();
    expect(await restore(dump)).toMatchObject(failure('not empty: its table "definitions"'));
    expect((await (await start()).get("/queues/mine")).version).toBe(1);
  });
});

test("an application's own tables are neither in the way of a restore nor in a dump", async () => {
  const database = await createDatabase();
  await query(database, "create table public.orders as select 'their own' as note");
  expect((await restoreInto(makeProject(), database, "-", { stdin: dump })).code).toBe(0);
  const { stdout } = await dumpOf(await startNode({ env: { MILLRACE_DATABASE: database } }));
  expect(stdout).toContain("precious");
  expect(stdout).not.toContain("their own");
  expect(await query(database, "select note from public.orders")).toEqual([{ note: "their own" }]);
});

test("a file that cannot be read or written is named", async () => {
  expect(await restoreInto(makeProject(), "", "absent.dump")).toMatchObject(failure("absent.dump cannot be read"));
  expect(await dumpOf(source, ["absent/a.dump"])).toMatchObject(failure("cannot be written to absent/a.dump"));
  expect(await dumpOf(source, ["data"])).toMatchObject(failure("data is not a regular file"));
});

/** Stands for a node whose answer ends as `finish` has it, halfway through. */
async function halfDump(finish) {
  const server = createServer((_request, response) => {
    response.writeHead(200, { "content-type": "application/x-ndjson" });
    response.write(dump.slice(0, dump.length / 2), () => finish(response));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const env = { MILLRACE_URL: `http://127.0.0.1:${server.address().port}`, MILLRACE_TOKEN: "any" };
  return { env, cwd: makeProject({ "last.dump": "yesterday's" }) };
}

function expectUntouched({ cwd }) {
  expect(readdirSync(cwd)).toEqual(["last.dump"]);
  expect(readFileSync(join(cwd, "last.dump"), "utf8")).toBe("yesterday's");
}

test.each([
  ["ends early", "cut short", (response) => response.end()],
  ["loses its connection", "broke off", (response) => response.destroy()],
])("a dump that %s fails, and the file of that name stays as it was", async (_how, words, finish) => {
  const options = await halfDump(finish);
  expect(await millrace(["dump", "last.dump"], options)).toMatchObject(failure(words));
  expectUntouched(options);
});

test("an interrupted dump leaves no part of itself", async () => {
  const options = await halfDump(() => {});
  const { child, ended } = spawnMillrace(["dump", "last.dump"], options);
  await eventually(() => expect(readdirSync(options.cwd)).toHaveLength(2));
  child.kill("SIGINT");
  expect(await ended).toMatchObject(failure("interrupted"));
  expectUntouched(options);
});
