import { expect, onTestFinished, test } from "vitest";
import { SHAPES, shapesPlugin } from "../e2e/secrets/shapes.ts";
import { files, hashOf, KEY, OTHER_KEY } from "../e2e/secrets/vault.ts";
import { makeCluster } from "./cluster.ts";
import { connectApplication, connectCaller } from "./sql-caller.ts";

const keyed = (key, previous = "") => ({ env: { MILLRACE_SECRET_KEY: key, MILLRACE_SECRET_KEY_PREVIOUS: previous } });
const newCluster = () => makeCluster(onTestFinished, { files: { ...files, "plugins/shapes.ts": shapesPlugin } });

/** Each node is started with its own name as its type. */
async function readOn(node) {
  await node.put(`/queues/${node.name}`, { nodeType: node.name });
  const job = await node.run("vault.read", { name: "erp" }, { queue: node.name });
  return job.output ?? job.error;
}

test("without a key a cluster runs, refuses to store a secret, and lets no keyless node in once it has one", async () => {
  const cluster = await newCluster();
  const keyless = await cluster.start("a");
  const inline = { activity: "vault.signIn", input: { password: "inline value" } };
  for (const answer of [
    await keyless.request("PUT", "/secrets/erp", { value: "one" }),
    await keyless.request("POST", "/jobs", inline),
  ])
    expect([answer.status, answer.body.detail]).toEqual([409, expect.stringContaining("MILLRACE_SECRET_KEY")]);
  await (await cluster.start("b", keyed(KEY))).put("/secrets/erp", { value: "one" });
  await expect(cluster.start("c")).rejects.toThrow("the database holds secrets, and MILLRACE_SECRET_KEY is not set");
});

test("of two nodes that start on an empty database with different keys, one refuses", async () => {
  const cluster = await newCluster();
  const starts = await Promise.allSettled([
    cluster.startAtOnce("a", keyed(KEY)),
    cluster.startAtOnce("b", keyed(OTHER_KEY)),
  ]);
  const refused = starts.filter(({ status }) => status === "rejected");
  expect(refused.map(({ reason }) => reason.message)).toEqual([expect.stringContaining("is the wrong key")]);
});

test("every node sees a change at once, and goes on through a rotation by rolling restart", async () => {
  const cluster = await newCluster();
  const start = (name, ...keys) => cluster.start(name, { types: name, ...keyed(...keys) });
  let [a, b] = [await start("a", KEY), await start("b", KEY)];
  const changeOn = async (node, value) => {
    await node.put("/secrets/erp", { value });
    expect([await readOn(a), await readOn(b)]).toEqual([hashOf(value), hashOf(value)]);
  };
  await changeOn(a, "first value");
  expect(await b.post("/secret-key/rotate")).toEqual({ newOutsideKey: false, secrets: 1 });
  await changeOn(b, "second value");

  await a.stop();
  a = await start("a", OTHER_KEY, KEY);
  await changeOn(a, "third value");
  expect((await a.request("POST", "/secret-key/rotate")).body.detail).toContain("do not have the new key yet: b.");
  await b.stop();
  b = await start("b", OTHER_KEY, KEY);
  expect(await a.post("/secret-key/rotate")).toEqual({ newOutsideKey: true, secrets: 1 });
  expect(await readOn(b)).toBe(hashOf("third value"));
  expect((await b.run("vault.variables", {}, { queue: "b" })).output).toEqual([]);

  await expect(start("c", KEY)).rejects.toThrow("is the wrong key");
  expect(await readOn(await start("c", OTHER_KEY))).toBe(hashOf("third value"));
});

test("SQL may refer to a secret, and not bring a value; and a value copied under another name is not read", async () => {
  const cluster = await newCluster();
  const node = await cluster.start("a", keyed(KEY));
  await node.put("/secrets/erp", { value: "the value" });
  const { enqueue } = await connectCaller(cluster.databaseUrl);
  for (const [shape, [, around]] of Object.entries(SHAPES)) {
    const send = (it) => enqueue(`shapes.${shape}`, JSON.stringify(around(it)));
    await expect(send("inline value"), shape).rejects.toThrow(/^input[.\w]*: is secret, and SQL cannot encrypt/);
    expect((await node.reach(await send({ secret: "erp" }), "succeeded")).output).toBe(
      hashOf(JSON.stringify(around("the value"))),
    );
  }
  await node.reach(await enqueue("shapes.tagged", '{"kind": "open", "value": "seen by all"}'), "succeeded");

  await cluster.sql("insert into millrace.secrets select 'copy', sealed, created_at, updated_at from millrace.secrets");
  expect((await node.run("vault.read", { name: "copy" })).error.message).toContain("cannot be decrypted");
});

test("an application's role may refer to a secret only in a context that lists it", async () => {
  const cluster = await newCluster();
  const node = await cluster.start("a", keyed(KEY));
  await node.put("/secrets/erp", { value: "the value" });
  const { role, enqueue } = await connectApplication(cluster.databaseUrl);
  await node.put("/contexts/erp", { secrets: ["erp"], databaseRoles: [role] });
  for (const [shape, [, around]] of Object.entries(SHAPES)) {
    const send = (options) => enqueue(`shapes.${shape}`, JSON.stringify(around({ secret: "erp" })), options);
    await expect(send({}), shape).rejects.toMatchObject({ code: "42501", column: expect.stringMatching(/^input/) });
    await node.reach(await send({ context: "erp" }), "succeeded");
  }
  await node.reach(await enqueue("shapes.tagged", '{"kind": "open", "value": "seen by all"}'), "succeeded");
});
