import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { contentsOf } from "../../support/folder-contents.ts";
import { send } from "../../support/hooks.ts";
import { filesIn } from "../../support/manual.ts";
import { shareNode } from "../../support/node.ts";
import { startPartner } from "../../support/partner.ts";
import { makeProject, writeFiles } from "../../support/project.ts";
import { checkout } from "../../support/runtime.ts";

const files = {
  "plugins/books.ts": `${filesIn("guides/channel.md")["src/journal.ts"]}export default { name: "books", channels: { journal } };`,
  "definitions/orders.yaml": /```yaml\n(.*?)```/s.exec(readFileSync(join(checkout, "docs/channels.md"), "utf8"))[1],
  "journal.txt": "",
};
const node = await shareNode(afterAll, { files, env: { MILLRACE_SECRET_KEY: "k".repeat(32) } });

const query = async (statement) => (await node.run("sql.query", { file: "shop.db", statement })).output.rows;
const jobsOf = async (profile) => (await node.get(`/jobs?profile=${profile}`)).items;
const quickly = { retry: { attempts: 3, initialDelay: "1ms" } };

test("the manual's profile converts a file from one folder to another, and archives it", async () => {
  writeFiles(node.folder, { "in/Příloha 1.csv": "id\n7\n", "in/other.txt": "stays" });
  const [{ id }] = await eventually(async () => {
    expect(await jobsOf("orders")).toMatchObject([{ state: "succeeded" }]);
    expect(contentsOf(join(node.folder, "in"))).toEqual({ "other.txt": "stays" });
    return jobsOf("orders");
  });
  expect(JSON.parse(contentsOf(join(node.folder, "out"))[`Příloha 1-${id}.json`])).toEqual([{ id: "7" }]);
  expect(contentsOf(join(node.folder, "archive"))).toEqual({ "Příloha 1.csv": "id\n7\n" });
});

test("the manual's channel receives and sends as it is written", async () => {
  const { url, requests } = await startPartner();
  await node.put("/profiles/journal", {
    receive: { channel: "books.journal", file: "journal.txt", interval: "100ms" },
    deliver: [{ channel: "books.journal", url: `${url}/{profile}`, token: "a-long-token" }],
  });
  appendFileSync(join(node.folder, "journal.txt"), "one\ntwo\nhalf");
  await eventually(() => expect(requests.map(({ body }) => body).sort()).toEqual(["one\n", "two\n"]));
  expect(requests[0]).toMatchObject({ url: "/journal", headers: { authorization: "Bearer a-long-token" } });
  expect(JSON.stringify(await node.get("/profiles/journal"))).not.toContain("a-long-token");
});

test("a definition opens the host and the folder that it names, and a redirect opens no other", async () => {
  const other = await startPartner();
  const { url, requests } = await startPartner(() => ({ status: 307, headers: { location: other.url } }));
  const directory = makeProject();
  await node.put("/profiles/far", {
    receive: { channel: "http" },
    deliver: [
      { channel: "folder", directory },
      { channel: "http", url },
    ],
  });
  const { error } = await node.reach(await send(node, "far", "data"), "broken");
  expect(error.message).toContain(`may not reach 127.0.0.1:${other.port}`);
  expect([Object.values(contentsOf(directory)), requests.length, other.requests]).toEqual([["data"], 1, []]);
});

test("a retry waits for Retry-After, keeps its key, and stores and delivers nothing twice", async () => {
  await query("create table lines (id integer, note text)");
  const { url, requests } = await startPartner((_, number) =>
    number === 2 ? { status: 429, headers: { "retry-after": "1" } } : {},
  );
  await node.put("/profiles/lines", {
    ...quickly,
    receive: { channel: "http" },
    parse: { format: "ndjson" },
    store: { channel: "sql", file: "shop.db", table: "lines" },
    format: { format: "ndjson" },
    deliver: [{ channel: "http", per: "record", url: `${url}/{record.id}` }],
  });
  await node.reach(await send(node, "lines", '{"id":1,"note":true}\n{"id":2,"note":{"a":1}}\n'), "succeeded");
  const keys = requests.map(({ headers }) => headers["idempotency-key"]);
  expect([requests.map((request) => request.url), keys.map((key) => keys.indexOf(key))]).toEqual([
    ["/1", "/2", "/2"],
    [0, 1, 1],
  ]);
  expect(requests[2].at - requests[1].at).toBeGreaterThan(900);
  expect(await query("select * from lines")).toEqual([
    { id: 1, note: "1" },
    { id: 2, note: '{"a":1}' },
  ]);
});

test("rows go into SQLite all or none, and come out again by their cursor", async () => {
  await query("create table items (id integer primary key, name text not null)");
  const items = { channel: "sql", file: "shop.db", table: "items" };
  await node.put("/profiles/fill", {
    receive: { channel: "http" },
    parse: { format: "json" },
    store: { ...items, key: ["id"] },
  });
  await node.put("/profiles/drain", {
    receive: { ...items, cursor: "id", batch: 1000, interval: "100ms" },
    deliver: [{ channel: "folder", directory: "drained" }],
  });
  const records = Array.from({ length: 1200 }, (_, id) => ({ id, name: `item ${id}` }));
  const broken = await node.reach(
    await send(node, "fill", JSON.stringify(records.with(700, { id: 700, name: null }))),
    "broken",
  );
  expect([broken.attempts, broken.error.message]).toEqual([1, expect.stringMatching(/record 701.*NOT NULL/)]);
  expect(await query("select * from items")).toEqual([]);

  await node.reach(await send(node, "fill", JSON.stringify(records)), "succeeded");
  const drained = () =>
    Object.entries(contentsOf(join(node.folder, "drained"))).filter(([name]) => !name.startsWith("."));
  await eventually(() =>
    expect(
      drained()
        .flatMap(([, text]) => JSON.parse(text))
        .sort((a, b) => a.id - b.id),
    ).toEqual(records),
  );
  expect(drained()).toHaveLength(2);
});

test.for([
  [{ channel: "http", url: "https://{name}.test/" }, "url: must start with http:// or https:// and a fixed host"],
  [{ channel: "folder", directory: "out", name: "{jobid}" }, "name: may have braces only around jobId"],
  [{ channel: "sftp", host: "127.0.0.1", user: "a" }, "hostKey: is required"],
  [{ channel: "sql", url: "postgres://a:password@127.0.0.1/b", table: "t" }, "url: must be postgres://user@host"],
  [{ channel: "sql", file: "a.db" }, "table: is required"],
  [{ channel: "sql", file: "a.db", table: "t", statement: "s" }, "statement: cannot stand beside table"],
])("the destination %j is refused on saving", async ([destination, words]) => {
  const spec = { receive: { channel: "http" }, parse: { format: "json" }, format: { format: "json" } };
  const { status, body } = await node.request("PUT", "/profiles/wrong", { ...spec, deliver: [destination] });
  expect([status, body.detail]).toEqual([422, expect.stringContaining(`deliver.0.${words}`)]);
});

test.for(["*.csv", "(a", "(?!tmp).*"])("the pattern %s is refused on saving", async (pattern) => {
  const { body } = await node.request("PUT", "/profiles/wrong", {
    receive: { channel: "folder", directory: "in", pattern },
  });
  expect(body.detail).toContain("receive.pattern: must be a regular expression");
});
