import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import root from "../../package.json" with { type: "json" };
import { shareNode, startNode } from "../support/node.ts";
import { makeProject } from "../support/project.ts";
import { millrace } from "../support/runtime.ts";

const node = await shareNode(afterAll, {
  args: ["--node-name", "alpha"],
  files: { "plugins/faulty.ts": '\nthrow new Error("no licence key");' },
});
const cli = (args, options = {}) => millrace(args, { cwd: node.folder, ...options });
const failure = (cause) => ({ code: 1, stdout: "", stderr: expect.stringMatching(cause) });

/** A web server that is not a node, and sends every caller on to one. */
async function startStranger() {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(302, { location: node.url + request.url }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { server, requests, url: `http://127.0.0.1:${server.address().port}` };
}

test("--version is that of the package", async () => {
  expect(await cli(["--version"])).toEqual({ code: 0, stdout: `${root.version}\n`, stderr: "" });
});

test("init makes a project in which the job that it suggests succeeds", async () => {
  const cwd = makeProject();
  const { stdout } = await millrace(["init", "my shop"], { cwd });
  expect(stdout).toContain("cd 'my shop'");
  const [, activity, input] = /millrace run (\S+) '(.*)'/.exec(stdout);
  const { folder } = await startNode({ folder: join(cwd, "my shop") });
  const job = JSON.parse((await millrace(["run", activity, input, "--json"], { cwd: folder })).stdout);
  expect(job).toMatchObject({ queue: "greetings", output: { greeting: "Hello, world!" } });
});

test("init keeps the files that exist, and warns if data/ is not ignored", async () => {
  const cwd = makeProject({ "plugins/hello.ts": "mine", ".gitignore": "*.log\n" });
  expect(await millrace(["init"], { cwd })).toMatchObject({ code: 0, stderr: expect.stringContaining("Add data/") });
  const read = (path) => readFileSync(join(cwd, path), "utf8");
  expect([read("plugins/hello.ts"), read(".gitignore")]).toEqual(["mine", "*.log\n"]);
  expect(read("definitions/queues.yaml")).toContain("kind: queue");
});

test("init refuses a file for a folder", async () => {
  expect(await millrace(["init", "a"], { cwd: makeProject({ a: "" }) })).toEqual(failure(/cannot be written/));
});

test("nodes lists the node", async () => {
  expect((await cli(["nodes"])).stdout).toMatch(/^NAME +STATE .*\nalpha +up +universal /);
});

test("plugins lists what loaded, and where a plugin failed", async () => {
  const { stdout } = await cli(["plugins"]);
  expect(stdout).toMatch(/^core +loaded .*core\.echo/m);
  expect(stdout).toMatch(/faulty\.ts:2: .*no licence key/);
  expect(JSON.parse((await cli(["plugins", "--json"])).stdout)).toEqual(await node.get("/plugins"));
});

test("sign-in prints the link, but not for a token that the node refuses", async () => {
  expect((await cli(["sign-in"])).stdout).toBe(`${node.url}/#token=${node.token}\n`);
  expect(await cli(["sign-in", "--token", "wrong"])).toEqual(failure(/refused the token/));
});

test("from another folder, variables name the node, and flags outrank them", async () => {
  const cwd = makeProject();
  const names = async (args, env) => JSON.parse((await cli(["nodes", "--json", ...args], { cwd, env })).stdout).items;
  const env = { MILLRACE_URL: `${node.url}/`, MILLRACE_TOKEN: node.token };
  expect(await names([], env)).toMatchObject([{ name: "alpha" }]);
  const wrong = { MILLRACE_URL: "nowhere", MILLRACE_TOKEN: "wrong" };
  expect(await names(["--url", node.url, "--token", node.token], wrong)).toMatchObject([{ name: "alpha" }]);
});

test("a folder's token goes to that folder's node only", async () => {
  const stranger = await startStranger();
  expect(await cli(["nodes"], { env: { MILLRACE_URL: stranger.url } })).toEqual(failure(/no token for the node at/));
  expect(stranger.requests).toEqual([]);
  expect((await cli(["nodes"], { env: { MILLRACE_URL: `${node.url}/` } })).code).toBe(0);
});

test("an address that is not a node's, or where nothing listens, is named", async () => {
  const { server, url } = await startStranger();
  const args = ["jobs", "--url", url, "--token", node.token];
  expect(await cli(args)).toEqual(failure(`${url} answered 302, but not as a Millrace node`));
  await once(server.close(), "close");
  expect(await cli(args)).toEqual(failure(`no node answers at ${url} .*millrace start`));
  expect(await cli(["jobs", "--url", "example"])).toEqual(failure(/"example" is not the address of a node/));
});

test("outside a project, a command says how to reach a node", async () => {
  expect(await cli(["queues"], { cwd: makeProject() })).toEqual(failure(/no node is running in .*MILLRACE_URL/));
});
