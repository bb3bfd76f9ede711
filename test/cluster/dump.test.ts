import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { eventually } from "../support/client.ts";
import { startNode } from "../support/node.ts";
import { makeProject } from "../support/project.ts";
import { AWKWARD, dumpFile, dumpOf, everything, files, fill, newDatabase, post, restoreInto } from "./dump-records.ts";

const KINDS = ["libSQL", "PostgreSQL"];
const DIRECTIONS = KINDS.flatMap((from) => KINDS.map((to) => [from, to]));

/** The runtimes share the four directions so that each dumps and restores both kinds. `npm run test:all` crosses them all. */
const directionsOn = (runtime) =>
  DIRECTIONS.filter(([from, to]) => process.env.TEST_SCOPE === "all" || (from === to) === (runtime === "deno"));

/** A dump whose reader stops after the first bytes, until `rest` is called. */
function heldDump({ url, token }) {
  return new Promise((resolve, reject) => {
    const request = get(`${url}/api/v1/dump`, { headers: { authorization: `Bearer ${token}` } }, (response) => {
      const rest = async () => Buffer.concat(await response.toArray());
      resolve({ status: response.statusCode, rest, abandon: () => request.destroy() });
    });
    request.on("error", reject);
    onTestFinished(() => void request.destroy());
  });
}

/** More than the pipes and sockets between a dump's process and its reader can hold. */
async function addBallast(node) {
  for (let count = 0; count < 4; count++) await node.enqueue("core.echo", "x".repeat(10_000_000), { delay: "1d" });
}

describe.each(["node", "deno"])("on %s", (on) => {
  const start = async (database, options = {}) =>
    startNode({ files, on, env: { MILLRACE_DATABASE: database }, ...options });

  test.each(directionsOn(on))(
    "every kind of record moves from %s to %s, and the work goes on there",
    async (from, to) => {
      const source = await start(await newDatabase(from));
      const { keyed, holder, line, running, drawn, removed } = await fill(source);
      const before = await everything(source, running);
      const dumped = await dumpOf(source, ["all.dump"], { on });
      expect(dumped).toMatchObject({ code: 0, stdout: "", stderr: expect.stringMatching(/Dumped \d+ rows/) });
      expect(statSync(dumpFile(source)).mode & 0o777).toBe(0o600);

      const folder = makeProject(files);
      const database = await newDatabase(to);
      const restored = await restoreInto(folder, database, dumpFile(source), { on });
      expect(restored).toMatchObject({ code: 0, stdout: "", stderr: expect.stringMatching(/Restored \d+ rows/) });
      // Under the name of the source's node, which is still alive.
      const node = await start(database, { folder });
      await node.reach(running, "running");
      expect(await everything(node, running)).toEqual(before);
      expect(node.printed.stdout).not.toMatch(/"level":"(warn|error)"|alive a moment ago/);

      writeFileSync(join(folder, "open"), "");
      expect(await node.reach(running, "succeeded")).toMatchObject({ output: drawn, attempts: 1 });
      expect((await node.get(`/jobs/${running}/logs`)).items).toHaveLength(2);
      const { text } = JSON.parse(AWKWARD);
      expect(await post(node, "kept.busy", AWKWARD, `,"idempotencyKey":${JSON.stringify(text)}`)).toBe(keyed);
      expect(await node.enqueue("core.echo", 4, { idempotencyKey: "removed" })).toBe(removed);
      const recalled = await node.request("POST", "/jobs?wait=50s", { activity: "kept.recall", input: { text } });
      expect(recalled.text).toContain('"big":8202522731445525542,"double":1e+300}');
      expect(Number(recalled.body.id)).toBeGreaterThan(Number(removed));

      await node.post(`/jobs/${holder}/cancel`);
      const starts = await Promise.all(line.map(async (id) => (await node.reach(id, "succeeded")).startedAt));
      expect(starts).toEqual(starts.toSorted());
    },
  );

  test.each(KINDS)("a dump of %s shows one moment, while the node goes on working", async (kind) => {
    const source = await start(await newDatabase(kind));
    await addBallast(source);
    let loaded = true;
    const load = (async () => {
      const jobs = Array.from({ length: 20 }, () => ({ activity: "kept.busy", input: { text: "load" } }));
      while (loaded) await source.get(`/jobs/${(await source.post("/jobs/batch", { jobs })).ids[10]}?wait=50s`);
    })();
    await eventually(async () => (await source.get("/jobs?state=succeeded")).items[40].id);
    const dump = await heldDump(source);
    const later = await source.run("kept.busy", { text: "after-the-moment" });
    expect(later.state).toBe("succeeded");
    writeFileSync(dumpFile(source), await dump.rest());
    loaded = false;
    await load;
    expect(readFileSync(dumpFile(source), "utf8").includes("after-the-moment")).toBe(false);

    const folder = makeProject(files);
    expect((await restoreInto(folder, "", dumpFile(source), { on })).code).toBe(0);
    const node = await start("", { folder, args: ["--node-types", "web"] });
    const jobs = [];
    for (let cursor = ""; cursor !== null; ) {
      const { items, next } = await node.get(`/jobs?limit=1000${cursor}`);
      jobs.push(...items);
      cursor = next && `&cursor=${next}`;
    }
    const { counts } = (await node.get("/queues/standard")).status;
    for (const [state, count] of Object.entries(counts))
      expect(jobs.filter((job) => job.state === state)).toHaveLength(count);
    const parents = jobs.filter(({ activity, state }) => activity === "kept.busy" && state === "succeeded");
    expect(jobs.flatMap(({ parentId }) => parentId ?? []).sort()).toEqual(parents.map(({ id }) => id).sort());
  });

  test("a third dump at once is refused, and one that is abandoned gives up its place", async () => {
    const node = await start("");
    await addBallast(node);
    const [first] = [await heldDump(node), await heldDump(node)];
    const third = await dumpOf(node, ["all.dump"], { on });
    expect(third).toMatchObject({ code: 1, stderr: expect.stringContaining("already writing 2 dumps") });
    expect(readdirSync(node.folder).sort()).toEqual(["data", "plugins"]);
    first.abandon();
    await eventually(async () => expect((await heldDump(node)).status).toBe(200));
    expect((await node.stop()).code).toBe(0);
  });

  test("a dump goes to stdout when no file is named, and is restored from stdin", async () => {
    const source = await start("");
    const { id } = await source.run("core.echo", "piped");
    const { stdout } = await dumpOf(source, [], { on });
    const folder = makeProject();
    expect((await restoreInto(folder, "", "-", { on, stdin: stdout })).code).toBe(0);
    expect((await (await start("", { folder })).get(`/jobs/${id}`)).output).toBe("piped");
  });
});
