import { mkdtempSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startNode } from "../support/node.ts";
import { makeProject, writeFiles } from "../support/project.ts";
import { checkout } from "../support/runtime.ts";
import { freshClone, sh } from "./clone.ts";
import { startsFromClone } from "./npm-start.ts";
import { releaseChecks } from "./release-checks.ts";
import { strangersPlugin } from "./strangers-plugin.ts";

const clone = await freshClone(afterAll);

const folders = makeProject({}, afterAll);
const newFolder = () => mkdtempSync(join(folders, "f-"));

async function pack(...args) {
  const destination = newFolder();
  const printed = await sh(
    clone,
    "npm",
    "pack",
    "--json",
    "--foreground-scripts=false",
    `--pack-destination=${destination}`,
    ...args,
  );
  const [{ filename, files }] = JSON.parse(printed);
  return { tarball: join(destination, filename), files: files.map(({ path }) => path) };
}

async function install(spec, home = newFolder()) {
  writeFiles(home, { "package.json": `{"private": true, "type": "module"}` });
  await sh(home, "npm", "install", spec);
  return home;
}

const plugin = (run) => `
  import { defineActivity, definePlugin, z } from "@millrace/sdk";
  export default definePlugin({
    name: "text",
    activities: { shout: defineActivity({ input: z.object({ word: z.string() }), run: ${run} }) },
  });`;
const shout = "({ word }, job) => job.step('shout', (): string => word.toUpperCase())";

startsFromClone(clone);

// One file, so that the clone is installed and built once.
describe("packed", () => {
  const packed = {};
  const packedHome = newFolder();
  beforeAll(async () => {
    packed.millrace = await pack();
    packed.sdk = await pack("--workspace=sdk", "--ignore-scripts");
    await install(packed.millrace.tarball, packedHome);
  });

  releaseChecks(packed);

  test.each([
    ["a tarball of npm pack", () => packedHome],
    ["a git URL", () => install(`git+${pathToFileURL(clone)}`)],
  ])("installed from %s, millrace makes a project, runs its jobs and serves the page", async (_, source) => {
    const home = await source();
    const bin = join(home, "node_modules/.bin/millrace");
    const folder = makeProject();
    await sh(folder, bin, "init");
    writeFiles(folder, { "plugins/text.ts": plugin(shout) });

    const node = await startNode({ bin, folder, cwd: folder });
    expect(await node.run("text.shout", { word: "mill" })).toMatchObject({ state: "succeeded", output: "MILL" });
    const plugins = (await node.get("/plugins")).items;
    expect(plugins.length, "core, text and the one that init wrote").toBeGreaterThan(2);
    expect(plugins.filter(({ error }) => error)).toEqual([]);

    const page = await (await fetch(node.url)).text();
    const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)[1], node.url));
    expect([script.status, script.headers.get("content-type")]).toEqual([200, expect.stringContaining("javascript")]);
  });

  test("@millrace/sdk installs alone, and its types accept a right plugin and refuse a wrong one", async () => {
    const home = await install(packed.sdk.tarball);
    expect(readdirSync(join(home, "node_modules/@millrace"))).toEqual(["sdk"]);
    writeFiles(home, {
      "right.ts": `${plugin(shout)}
      export { JobView } from "@millrace/sdk/api";
      export { parseJson } from "@millrace/sdk/json";`,
      "wrong.ts": plugin("({ word }) => word.toFixed(2)"),
    });
    const tsc = join(checkout, "node_modules/typescript/bin/tsc");
    const compile = (file) => sh(home, process.execPath, tsc, "--strict", "--module", "nodenext", file);

    await compile("right.ts");
    const load = `console.log((await import("./right.js")).default.name)`;
    expect(await sh(home, process.execPath, "--input-type=module", "--eval", load)).toBe("text\n");
    await expect(compile("wrong.ts")).rejects.toMatchObject({
      stdout: expect.stringContaining("'toFixed' does not exist on type 'string'"),
    });
  });

  strangersPlugin(packedHome, newFolder());
});
