import { once } from "node:events";
import { readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, expect, test } from "vitest";
import { shareNode, startNode } from "../../support/node.ts";
import { makeProject } from "../../support/project.ts";
import { newContext } from "./project.ts";

const files = {
  "plugins/go.ts": `
    import { writeFileSync } from "node:fs";
    import { definePlugin } from "@millrace/sdk";
    export default definePlugin({
      name: "go",
      activities: {
        fetch: { run: async ({ url, init }, { fetch }) => (await fetch(url, init)).json() },
        forms: {
          async run({ url }, job) {
            const body = new FormData();
            body.append("file", new Blob(["a,b"]), "a.csv");
            const request = new Request(url, { method: "PUT", body: "whole", headers: { "x-from": "request" } });
            const answers = [
              await job.fetch(request),
              await job.fetch(new URL(url), { method: "POST", body, headers: new Headers({ "x-from": "form" }) }),
            ];
            return Promise.all(answers.map((answer) => answer.json()));
          },
        },
        hang: {
          run: ({ url }, job) =>
            job.fetch(url, { signal: new AbortController().signal }).catch((error) => job.log.info(error.message)),
        },
        write: { run: ({ file }, { path }) => writeFileSync(path(file, { write: true }), "written") },
      },
    });`,
};

/** Says back what it was asked, redirects to `?to=`, and never answers /hang. */
async function serve() {
  const asked = [];
  const server = createServer(async (request, response) => {
    asked.push(request.url);
    const to = new URL(request.url, "http://a").searchParams.get("to");
    const { method, headers } = request;
    if (to) response.writeHead(307, { location: to }).end();
    else if (request.url !== "/hang") response.end(JSON.stringify({ method, headers, body: await text(request) }));
  }).on("connect", (request, socket) => asked.push(request.url) && socket.destroy());
  await once(server.listen(0, "127.0.0.1"), "listening");
  afterAll(() => void server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  return { server, host, url: `http://${host}`, asked };
}

const [listed, other, proxy] = [await serve(), await serve(), await serve()];
const env = {
  HTTP_PROXY: proxy.url,
  http_proxy: proxy.url,
  ALL_PROXY: proxy.url,
  NO_PROXY: "",
  no_proxy: "",
  NODE_USE_ENV_PROXY: "1",
};
const node = await shareNode(afterAll, { files, env });
const context = await newContext(node, { hosts: [listed.host] });

function expectRefused(job, message) {
  expect(job).toMatchObject({ state: "broken", attempts: 1, error: { message: expect.stringContaining(message) } });
}

test("a listed host is reached directly, whatever the proxy variables say, and from that context alone", async () => {
  const init = { method: "POST", body: "hello" };
  expect((await node.run("go.fetch", { url: listed.url, init }, { context })).output).toMatchObject(init);
  expectRefused(
    await node.run("go.fetch", { url: `${listed.url}/closed` }),
    `127.0.0.1 is a loopback address. An admin can add "${listed.host}" to the hosts of the context "system".`,
  );
  expect(listed.asked).not.toContain("/closed");
  expect(proxy.asked).toEqual([]);
});

test("a redirect is followed to a listed host, with its body, and not to another", async () => {
  const init = { method: "POST", body: "hello" };
  const via = (to) => node.run("go.fetch", { url: `${listed.url}/?to=${to}`, init }, { context });
  expect((await via("/next")).output).toMatchObject(init);
  expectRefused(await via(`${other.url}/redirected`), `may not reach ${other.host}`);
  expect(other.asked).not.toContain("/redirected");
});

test("a host that is taken off the list is closed, though a connection to it is still open", async () => {
  const context = await newContext(node, { hosts: ["127.0.0.0/8"] });
  expect((await node.run("go.fetch", { url: other.url }, { context })).state).toBe("succeeded");
  await node.put(`/contexts/${context}`, {});
  expectRefused(await node.run("go.fetch", { url: other.url }, { context }), "loopback");
});

test("the runtime's own Request, URL, Headers and FormData are sent as fetch would send them", async () => {
  expect((await node.run("go.forms", { url: listed.url }, { context })).output).toMatchObject([
    { method: "PUT", body: "whole", headers: { "x-from": "request", "content-length": "5" } },
    { body: expect.stringMatching(/filename="a.csv".*a,b/s), headers: { "x-from": "form" } },
  ]);
});

test("cancelling a job aborts its request", async () => {
  const asked = once(listed.server, "request");
  const id = await node.enqueue("go.hang", { url: `${listed.url}/hang` }, { context });
  await asked;
  await node.post(`/jobs/${id}/cancel`);
  expect((await node.get(`/jobs/${id}/logs`)).items).toMatchObject([{ message: "the job was cancelled" }]);
});

test("a job writes in the project's folder, and elsewhere only where its context says", async () => {
  await node.run("go.write", { file: "out.txt" });
  expect(readFileSync(join(node.folder, "out.txt"), "utf8")).toBe("written");
  for (const file of ["plugins/new.ts", "data/new"])
    expectRefused(await node.run("go.write", { file }), "project's own");

  const elsewhere = makeProject();
  symlinkSync(join(elsewhere, "new.txt"), join(node.folder, "link"));
  expectRefused(await node.run("go.write", { file: "link" }), 'may not write "link": it leads out');
  await node.put("/contexts/system", { folders: [elsewhere] });
  await node.run("go.write", { file: "link" });
  expect(readFileSync(join(elsewhere, "new.txt"), "utf8")).toBe("written");
});

test("a database that is kept outside data/ is closed too", async () => {
  const folder = makeProject(files);
  const own = await startNode({ folder, args: ["--database", join(folder, "jobs.db")] });
  for (const file of ["jobs.db", "jobs.db-wal", "jobs.db.keys/secret-key"])
    expectRefused(await own.run("go.write", { file }), "project's own");
});
