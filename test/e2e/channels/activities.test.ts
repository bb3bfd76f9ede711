import { chmodSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { connect, eventually } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import { startPartner } from "../../support/partner.ts";

const programs = {
  "show.sh": 'printf "[%s]" "$@" "$(cat)" "$KEY" "$MILLRACE_NODE_NAME"; echo note >&2',
  "fail.sh": "echo first >&2; echo the cause >&2; exit 3",
  "flood.sh": "seq 1 300000",
  "stay.sh": "sleep 600 & echo $! > sleeper.pid; wait",
};
const files = {
  ...Object.fromEntries(Object.entries(programs).map(([name, text]) => [`services/${name}`, `#!/bin/sh\n${text}\n`])),
  "services/plain.sh": "",
  "plugins/mail.ts": `export default { name: "mail", activities: { own: { run: () => "the project's" } } };`,
  "definitions/all.yaml": `
kind: context
name: near
spec: {hosts: [127.0.0.1]}
---
kind: queue
name: quick
spec: {retry: {attempts: 2, initialDelay: 1ms}}`,
};
const node = await shareNode(afterAll, {
  files,
  env: { MILLRACE_NODE_NAME: "one", MILLRACE_SECRET_KEY: "k".repeat(32) },
});
for (const name of Object.keys(programs)) chmodSync(join(node.folder, "services", name), 0o755);
symlinkSync("/bin/sh", join(node.folder, "services/shell"));

const run = (activity, input, options = {}) => node.run(activity, input, { queue: "quick", ...options });
const request = (input) => run("http.request", input, { context: "near" });
const query = (statement, more = {}) => run("sql.query", { file: "shop.db", statement, ...more });
const brokenAtOnce = (text) => ({ state: "broken", attempts: 1, error: { message: expect.stringContaining(text) } });

test("a project's plugin takes the place of a bundled one of its name", async () => {
  expect((await run("mail.own")).output).toBe("the project's");
  const { items } = await node.get("/plugins");
  expect(items.filter(({ name }) => name === "mail")).toMatchObject([{ file: "plugins/mail.ts", state: "loaded" }]);
});

test("http.request sends JSON and returns the answer, without its cookies", async () => {
  const headers = { "content-type": "application/json", "set-cookie": "session=1" };
  const { url, requests } = await startPartner(() => ({ status: 404, headers, body: '{"found":false}' }));
  const auth = { type: "bearer", token: "a-long-token" };
  const { output } = await request({ url, query: { q: "a&b" }, body: { id: 1 }, auth, allowStatus: [404] });
  expect(requests).toMatchObject([
    { method: "POST", url: "/?q=a%26b", body: '{"id":1}', headers: { authorization: "Bearer a-long-token" } },
  ]);
  expect(output).toMatchObject({ status: 404, body: { found: false } });
  expect(output.headers).not.toHaveProperty("set-cookie");
});

test("a retry waits as long as Retry-After says, is charged, and has the same key", async () => {
  const { url, requests } = await startPartner((_, number) =>
    number === 1 ? { status: 503, headers: { "retry-after": "1" } } : {},
  );
  expect(await request({ url, body: "text" })).toMatchObject({ state: "succeeded", attempts: 2 });
  const [first, second] = requests;
  expect(second.at - first.at).toBeGreaterThan(900);
  expect(second.headers["idempotency-key"]).toBe(first.headers["idempotency-key"] ?? "none");
});

test("an answer is read in its charset, and one that is no text or too large says so", async () => {
  const { url } = await startPartner(({ url: path }) => ({
    headers: { "content-type": path === "/latin1" ? "text/plain; charset=iso-8859-1" : "image/png" },
    body: path === "/large" ? Buffer.alloc(6 * 2 ** 20) : Buffer.from("é", "latin1"),
  }));
  expect((await request({ url: `${url}/latin1` })).output.body).toBe("é");
  expect((await request({ url, answer: "base64" })).output.body).toBe("6Q==");
  expect(await request({ url })).toMatchObject(brokenAtOnce("Set answer to base64"));
  expect(await request({ url: `${url}/large` })).toMatchObject(brokenAtOnce("over 5 MB"));
});

test("an input reaches only the hosts and files of its context", async () => {
  const { url, port, requests } = await startPartner();
  expect(await run("http.request", { url })).toMatchObject(brokenAtOnce("is a loopback address"));
  const database = { url: `postgres://a@127.0.0.1:${port}/b`, statement: "select 1" };
  expect(await run("sql.query", database)).toMatchObject(brokenAtOnce("job.address may not reach"));
  expect(await query("select 1", { file: "data/other.db" })).toMatchObject(brokenAtOnce("job.path may not"));
  expect(requests).toEqual([]);
});

test("sql.query binds its parameters, and keeps every digit", async () => {
  await query("create table notes (id integer primary key, text text)");
  const parameters = { id: "8202522731445525542", text: "'); drop table notes; --", five: 5 };
  expect((await query("insert into notes values (:id, :text), (1, :five)", { parameters })).output).toEqual({
    rows: [],
    count: 2,
  });
  const { id, output } = await query("select * from notes order by id");
  expect(output.rows.map(({ text }) => text)).toEqual(["5", parameters.text]);
  expect((await node.request("GET", `/jobs/${id}`)).text).toContain('"id":8202522731445525542');

  expect(await query("delete from notes returning id", { maxRows: 1 })).toMatchObject(brokenAtOnce("more than 1 rows"));
  expect((await query("select count(*) as n from notes")).output.rows).toEqual([{ n: 2 }]);
  const endless = "with recursive n(x) as (select 1 union all select x from n) select x from n;";
  expect(await query(endless)).toMatchObject(brokenAtOnce("more than 10000 rows"));
  expect(await query("select :missing")).toMatchObject(brokenAtOnce('parameters has no "missing"'));
  expect(await query("select * from nowhere")).toMatchObject(brokenAtOnce("no such table"));
  expect(
    (await node.request("POST", "/jobs", { activity: "sql.query", input: { statement: "select 1" } })).status,
  ).toBe(422);
});

test("an SQLite statement that never ends is stopped, and the next one runs", async () => {
  await query("create table if not exists other (id)");
  const endless = "with recursive n(x) as (select 1 union all select x from n) select count(*) from n";
  expect(await query(endless, { timeout: "500ms" })).toMatchObject({
    state: "broken",
    error: { message: expect.stringContaining("more than 500 ms") },
  });
  expect((await query("insert into other values (1)")).output.count).toBe(1);
});

test("shell.run hands over arguments as they are, and none of the node's settings", async () => {
  const input = { program: "show.sh", args: ["a b", "$(id); *", 3], stdin: "in", secretEnv: { KEY: "open-sesame" } };
  const { output } = await run("shell.run", input);
  expect(output).toEqual({
    exitCode: 0,
    stdout: expect.stringMatching(/^\[a b\]\[\$\(id\); \*\]\[3\]\[in\]\[.+\]\[\]$/),
    stderr: "note\n",
  });
  expect(output.stdout).not.toContain("sesame");
});

test("a program's failure has its last words, and a flood keeps its end", async () => {
  expect(await run("shell.run", { program: "fail.sh" })).toMatchObject({
    attempts: 2,
    error: { message: "fail.sh exited with 3: the cause" },
  });
  expect((await run("shell.run", { program: "fail.sh", exitCodes: [3] })).output.exitCode).toBe(3);
  const { output } = await run("shell.run", { program: "flood.sh" });
  expect([output.truncated, output.stdout.slice(-14)]).toEqual([true, "299999\n300000\n"]);
});

test.for([
  ["/bin/sh", "lie inside it"],
  ["../plugins/mail.ts", "lie inside it"],
  ["shell", "leads out"],
  ["show.sh a", "go in args"],
  ["plain.sh", "not executable"],
])("the program %s is refused", async ([program, because]) => {
  expect(await run("shell.run", { program })).toMatchObject(brokenAtOnce(because));
});

test("a cancel ends the program and what it has started", async () => {
  const id = await node.enqueue("shell.run", { program: "stay.sh" });
  const pid = await eventually(() => /\d+/.exec(readFileSync(join(node.folder, "sleeper.pid"), "utf8"))[0]);
  await node.post(`/jobs/${id}/cancel`);
  await node.reach(id, "cancelled");
  const lives = () => existsSync(`/proc/${pid}`) && !readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z ");
  await eventually(() => expect(lives()).toBe(false));
});

test("only an admin may say what program or SQL runs", async () => {
  const { token } = await node.post("/tokens", { name: "clerk", role: "operator" });
  const enqueue = (activity, input) => connect(node.url, token).request("POST", "/jobs", { activity, input });
  expect((await enqueue("shell.run", { program: "show.sh" })).status).toBe(403);
  expect((await enqueue("sql.query", { file: "shop.db", statement: "select 1" })).status).toBe(403);
});
