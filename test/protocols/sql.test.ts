import { chownSync, readFileSync, writeFileSync } from "node:fs";
import { DataError, PermanentError } from "@millrace/sdk";
import { exactNumber } from "@millrace/sdk/json";
import { channelConformance, sendWith, TestInbox } from "@millrace/sdk/testing";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import plugin from "../../plugins/sql/index.ts";
import { makeAuthority } from "../support/certificate.ts";
import { eventually } from "../support/client.ts";
import { account, startPostgres } from "../support/postgres-server.js";
import { makeProject } from "../support/project.ts";
import { startDatabase } from "./servers/database.ts";
import { tripwire } from "./tripwire.ts";

const channel = plugin.channels.sql;
const database = await startDatabase();
afterAll(database.remove);
const { sql, newTable } = database;

const batches = (inbox) => inbox.messages.map(({ body }) => JSON.parse(body).map(({ text }) => text));
const many = Array.from({ length: 30_000 }, (_, id) => ({ id, text: `row ${id}` }));
const through = (wire, options) => ({ ...options, url: options.url.replace(database.port, wire.port) });

const checks = channelConformance(channel, {
  async source() {
    const options = { ...(await newTable()), cursor: "id" };
    const offer = (text) => sql(`insert into ${options.table} (text) values ($1)`, [text]);
    return { options, offer, textsOf: ({ body }) => JSON.parse(body).map(({ text }) => text) };
  },
  async destination() {
    const options = await newTable();
    return { options, received: async () => (await sql(`select text from ${options.table}`)).map(({ text }) => text) };
  },
});
for (const { name, run } of checks) test(name, run);

test("values go in and come out with every digit, and neither values nor names become SQL", async () => {
  const options = await newTable(
    'id int8, price numeric, at timestamp, day date, doc jsonb, ok bool, "a"" b" text, n int default 7',
  );
  const price = exactNumber("0.12345678901234567890123");
  const record = {
    id: 8202522731445525542n,
    price,
    at: "2027-01-05T09:30:00.123456",
    day: "2027-01-05",
    doc: [{ a: 1 }],
    ok: true,
    'a" b': "'); drop table x; --",
  };
  await sendWith(channel, [record], options);
  const inbox = new TestInbox();
  await inbox.run(channel, { ...options, cursor: ["at", "price"] });
  await inbox.run(channel, { ...options, cursor: ["at", "price"] });
  expect(inbox.messages.map(({ body }) => String(body))).toEqual([
    `[{"id":8202522731445525542,"price":0.12345678901234567890123,"at":"2027-01-05T09:30:00.123456","day":"2027-01-05","doc":[{"a":1}],"ok":true,"a\\" b":"'); drop table x; --","n":7}]`,
  ]);
  await expect(sendWith(channel, [{ day: "01/02/2027" }], options)).rejects.toThrow("01/02/2027");
});

test("a record that the database refuses is named, and nothing of its job is stored", async () => {
  const options = await newTable();
  const failure = await sendWith(channel, [...many.slice(0, 40), { id: "x", text: "" }, many[40]], options).catch(
    (error) => error,
  );
  expect(failure).toBeInstanceOf(DataError);
  expect(failure.message).toMatch(/^record 41: .*invalid input syntax for type bigint: "x"/);
  expect(await sql(`select * from ${options.table}`)).toEqual([]);
});

test("a key updates rows, columns choose fields, and a statement binds them by name", async () => {
  const { url, table } = await newTable();
  const records = [1, 2, 1, 1].map((id, at) => ({ id, text: `v${at}`, other: "left out" }));
  await sendWith(channel, records, { url, table, key: ["id"], columns: ["id", "text"] });
  const statement = `update ${table} set text = text || ':id' || :more::text where id = :id -- :none`;
  await sendWith(channel, [{ id: 2, more: "!" }], { url, statement });
  expect(await sql(`select text from ${table} order by id`)).toEqual([{ text: "v3" }, { text: "v1:id!" }]);
  await expect(sendWith(channel, [{ ID: 2 }], { url, statement })).rejects.toThrow('Did you mean "ID"?');
});

test("an account that may not create the ledger is told what to ask for, and works once it exists", async () => {
  const { url, table } = await newTable();
  await sql(`create role clerk login; grant insert on ${table} to clerk`);
  const options = { url: url.replace("millrace@", "clerk@"), table, ledger: "clerks" };
  const { message } = await sendWith(channel, [many[0]], options).catch((error) => error);
  await sql(`${/owner run: (.*)/.exec(message)[1]}; grant insert on clerks to clerk`);
  expect(await sendWith(channel, [many[0]], options)).toEqual({ records: 1 });
});

test("a transaction that the server's death cuts off leaves no row, and its retry leaves each once", async () => {
  const options = await newTable();
  const wire = await tripwire(database, 600_000);
  const failure = await sendWith(channel, many, through(wire, options), { key: "cut" }).catch((error) => error);
  expect(failure).toBeInstanceOf(Error);
  expect(failure).not.toBeInstanceOf(PermanentError);
  await wire.tripped;
  await database.start();
  const count = async () => (await sql(`select count(*)::int from ${options.table}`))[0].count;
  expect(await count()).toBe(0);
  expect(await sendWith(channel, many, options, { key: "cut" })).toEqual({ records: many.length });
  expect(await sendWith(channel, many, options, { key: "cut" })).toEqual({ storedEarlier: true });
  expect(await count()).toBe(many.length);
});

test("reading that the server's death cuts off goes on after the last batch that was accepted", async () => {
  const options = { ...(await newTable()), cursor: "id" };
  await sendWith(channel, many, { url: options.url, table: options.table });
  const wire = await tripwire(database, 400_000);
  const inbox = new TestInbox();
  await expect(inbox.run(channel, through(wire, options))).rejects.toThrow("PostgreSQL at");
  await wire.tripped;
  expect(inbox.messages.length).toBeGreaterThan(0);
  await database.start();
  await inbox.run(channel, options);
  expect(batches(inbox).flat()).toEqual(many.map(({ text }) => text));
});

test("rows with one value of the cursor stay in one batch, and reading starts where it is told to", async () => {
  const { url, table } = await newTable("at timestamptz, text text");
  await sendWith(
    channel,
    [1, 2, 3, 3, 3, 4, 5].map((day) => ({ at: `2027-01-0${day}T00:00:00.000001Z`, text: day })),
    { url, table },
  );
  const inbox = new TestInbox();
  await inbox.run(channel, {
    url,
    query: `select * from ${table};`,
    cursor: "at",
    after: "2027-01-01T12:00Z",
    batch: 2,
  });
  expect(batches(inbox)).toEqual([
    ["2", "3", "3", "3"],
    ["4", "5"],
  ]);
});

test("values of the cursor that only the database takes for equal stay in one batch too", async () => {
  const lengths =
    "select * from (values (interval '1 day', 'a'), (interval '24 hours', 'b'), (interval '2 days', 'c')) as given (length, text)";
  const inbox = new TestInbox();
  await inbox.run(channel, { url: database.url, query: lengths, cursor: "length", batch: 1 });
  expect(batches(inbox).map((texts) => texts.sort())).toEqual([["a", "b"], ["c"]]);
});

test("more rows with one value of the cursor than a job may hold are refused, and none is passed over", async () => {
  const query = "select 7 as day, id from generate_series(1, 100001) as id";
  const options = { url: database.url, query, cursor: "day" };
  const inbox = new TestInbox();
  await expect(inbox.run(channel, options)).rejects.toThrow("more than 100000 rows have the cursor [7]");
  await inbox.run(channel, { ...options, query: `${query} where id > 1` });
  expect(inbox.messages.map(({ body }) => JSON.parse(body).length)).toEqual([100_000]);
});

test("a row that is committed after a later one is not passed over", async () => {
  const options = { ...(await newTable()), cursor: "id" };
  const slow = await database.session();
  onTestFinished(() => slow.end());
  await slow.query(`begin; insert into ${options.table} (text) values ('first')`);
  await sql(`insert into ${options.table} (text) values ('second')`);
  const inbox = new TestInbox();
  const polling = inbox.run(channel, options);
  await eventually(() => expect(inbox.signsOfLife).toBeGreaterThan(0));
  await slow.query("commit");
  await polling;
  expect(batches(inbox)).toEqual([["first", "second"]]);
});

test("TLS checks the authority and the name, and a server without it is refused", async () => {
  const folder = makeProject();
  const authority = makeAuthority(folder);
  const { cert, key } = authority.issue("database", "DNS:localhost");
  const { uid, gid } = account();
  if (uid) for (const path of [folder, key]) chownSync(path, uid, gid);
  const server = await startPostgres({ ssl: "on", ssl_cert_file: cert, ssl_key_file: key });
  onTestFinished(server.remove);
  const url = server.url.replace("127.0.0.1", "localhost");
  const statement = "select 1 / ssl::int from pg_stat_ssl where pid = pg_backend_pid()";
  const send = (more) => sendWith(channel, [{}], { url, statement, ca: readFileSync(authority.file, "utf8"), ...more });
  expect(await send()).toEqual({ records: 1 });
  await expect(send({ ca: undefined, tls: true })).rejects.toThrow("certificate");
  await expect(send({ url: server.url })).rejects.toThrow("altnames");
  await expect(send({ url: database.url })).rejects.toThrow("does not support SSL");
});

test("a password is the definition's, and never that of the node's own database", async () => {
  const options = await newTable();
  await sql("create role guarded superuser login password 'sesame'");
  const [{ hba_file: file }] = await sql("show hba_file");
  writeFileSync(file, `host all guarded 127.0.0.1/32 scram-sha-256\n${readFileSync(file, "utf8")}`);
  await database.stop();
  await database.start();
  vi.stubEnv("PGPASSWORD", "sesame");
  onTestFinished(() => void vi.unstubAllEnvs());
  const send = (password) =>
    sendWith(channel, [many[0]], { ...options, url: options.url.replace("millrace@", "guarded@"), password });
  await expect(send(undefined)).rejects.toThrow("asks for a password");
  await expect(send("wrong")).rejects.toThrow(PermanentError);
  expect(await send("sesame")).toEqual({ records: 1 });
});
