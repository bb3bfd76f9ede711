import { afterAll, expect, test } from "vitest";
import { connect } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import { SHAPES, shapesPlugin } from "./shapes.ts";
import { env, expectNowhere, files, hashOf, newValue } from "./vault.ts";

const node = await shareNode(afterAll, { files: { ...files, "plugins/shapes.ts": shapesPlugin }, env });
const [named, other] = [newValue(), newValue()];
await node.put("/secrets/shop-key", { value: named });
await node.put("/secrets/bank-key", { value: other });
await node.put("/contexts/shop", { secrets: ["shop-*"] });

const FIRST = { secret: "inline #1" };
const signIn = (as, input, options = {}) =>
  as.request("POST", "/jobs?wait=50s", { activity: "vault.signIn", input, ...options });
const callerWith = async (grants) =>
  connect(node.url, (await node.post("/tokens", { name: newValue().replace(/^./, "t"), ...grants })).token);

test.each(Object.keys(SHAPES))("a secret field takes a value or a name: %s", async (shape) => {
  const [, around] = SHAPES[shape];
  const value = newValue();
  const inline = await node.run(`shapes.${shape}`, around(value));
  expect(inline).toMatchObject({ input: around(FIRST), output: hashOf(JSON.stringify(around(value))) });
  const referred = await node.run(`shapes.${shape}`, around({ secret: "shop-key" }));
  expect(referred).toMatchObject({
    input: around({ secret: "shop-key" }),
    output: hashOf(JSON.stringify(around(named))),
  });
});

test("what only looks like a reference, in a field that is not secret, stays as it is", async () => {
  const input = { secret: "shop-key" };
  expect((await node.run("core.echo", input)).output).toEqual(input);
  const plain = { kind: "open", value: "seen by all" };
  expect((await node.run("shapes.tagged", plain)).input).toEqual(plain);
});

test("an inline value is stored and shown nowhere, even in a large input", async () => {
  const password = newValue();
  const { body: job } = await signIn(node, { password, note: "x".repeat(300_000) });
  expect(job.output).toMatchObject({ hash: hashOf(password), password: "[redacted]" });
  await expectNowhere(node, password);
});

test("an inline value in a child that a step has enqueued is stored nowhere, and reaches the child after a retry", async () => {
  const password = newValue();
  const { id } = await node.run("vault.signInLater", { reversed: [...password].reverse().join("") });
  await expectNowhere(node, password);
  await node.post(`/jobs/${id}/retry`);
  await node.reach(id, "succeeded");
  const [child] = (await node.get("/jobs?activity=vault.signIn")).items;
  expect(await node.reach(child.id, "succeeded")).toMatchObject({ parentId: id, output: { hash: hashOf(password) } });
});

test("each job of a batch has its own inline value, and its own reference checked", async () => {
  const passwords = [newValue(), newValue()];
  const batchOf = (...all) => ({ jobs: all.map((password) => ({ activity: "vault.signIn", input: { password } })) });
  const { ids } = await node.post("/jobs/batch", batchOf(...passwords));
  for (const [index, id] of ids.entries()) {
    const output = { hash: hashOf(passwords[index]) };
    expect(await node.reach(id, "succeeded")).toMatchObject({ input: { password: FIRST }, output });
  }
  const { body } = await node.request("POST", "/jobs/batch", batchOf({ secret: "shop-key" }, { secret: "missing" }));
  expect(body.errors[0].field).toBe("jobs.1.input.password");
});

test.each([
  ["abc", "at least 4 characters"],
  [123456, "must be string"],
  [{ name: "shop-key" }, "is required"],
  [{ secret: "missing" }, 'there is no secret "missing"'],
  [{ secret: "\0" }, "there is no secret"],
  [FIRST, "stands for a value that this job does not have"],
  ["x".repeat(70_000), "65536 characters"],
])("a secret field that cannot work is refused: %#", async (password, message) => {
  const { status, body } = await signIn(node, { password });
  expect([status, body.detail]).toEqual([422, expect.stringContaining(message)]);
  expect(body.errors[0].field).toMatch(/^input\.password/);
});

test("an idempotency key tells the same value from another", async () => {
  const [password, options] = [newValue(), { idempotencyKey: "once" }];
  const { body: first } = await signIn(node, { password }, options);
  expect((await signIn(node, { password }, options)).body.id).toBe(first.id);
  expect((await signIn(node, { password: newValue() }, options)).body.detail).toContain("with other input");
  await expectNowhere(node, Buffer.from(hashOf(JSON.stringify({ password })), "hex").toString("base64url"));
});

test("a corrected input keeps a value where its placeholder is left, and takes a new one", async () => {
  const [first, second] = [newValue(), newValue()];
  for (const [password, expected] of [
    [FIRST, first],
    [second, second],
  ]) {
    const { body: job } = await signIn(node, { password: first, fail: true });
    expect(job.error.message).toBe("[redacted]");
    await node.post(`/jobs/${job.id}/retry`, { input: { password } });
    expect((await node.reach(job.id, "succeeded")).output.hash).toBe(hashOf(expected));
  }
  await expectNowhere(node, first, second);
});

test("an operator keeps a value in a corrected input only in a context that it was granted", async () => {
  const password = newValue();
  const { body: job } = await signIn(node, { password, fail: true });
  const correct = async (contexts) => {
    const operator = await callerWith({ role: "operator", contexts });
    return operator.request("POST", `/jobs/${job.id}/retry`, { input: { password: FIRST } });
  };
  expect(await correct([])).toMatchObject({ status: 403, body: { errors: [{ field: "input.password" }] } });
  expect((await correct(["system"])).status).toBe(200);
  expect((await node.reach(job.id, "succeeded")).output.hash).toBe(hashOf(password));
});

test("a job gets only the secrets of its context", async () => {
  const read = (name) => node.run("vault.read", { name }, { context: "shop" });
  expect((await read("shop-key")).output).toBe(hashOf(named));
  for (const name of ["bank-key", "missing"])
    expect((await read(name)).error.message).toContain(`the context "shop" does not have the secret "${name}"`);
  expect((await signIn(node, { password: { secret: "bank-key" } }, { context: "shop" })).status).toBe(422);
});

test("a secret that is taken from a context is kept from the jobs that already refer to it", async () => {
  await node.put("/contexts/brief", { secrets: ["bank-key"] });
  const { body: job } = await signIn(node, { password: { secret: "bank-key" }, fail: true }, { context: "brief" });
  await node.put("/contexts/brief", {});
  await node.post(`/jobs/${job.id}/retry`);
  expect((await node.reach(job.id, "broken")).error.message).toContain("does not have the secret");
});

test("others than admins may refer to a secret only in a context that they were granted", async () => {
  const operator = await callerWith({ role: "operator", contexts: ["shop"] });
  const trigger = await callerWith({ role: "trigger", activities: ["vault.signIn"] });
  const password = { secret: "shop-key" };
  for (const caller of [operator, trigger]) {
    for (const secret of ["shop-key", "missing"])
      expect((await signIn(caller, { password: { secret } })).status).toBe(403);
    expect((await signIn(caller, { password: "their own" })).body.output.hash).toBe(hashOf("their own"));
  }
  expect((await signIn(operator, { password }, { context: "shop" })).body.output.hash).toBe(hashOf(named));

  const { body: job } = await signIn(node, { password, fail: true });
  expect((await operator.request("POST", `/jobs/${job.id}/retry`, { input: { password } })).status).toBe(403);
  expect((await operator.request("POST", `/jobs/${job.id}/retry`)).status).toBe(200);
  await expectNowhere(node, named, other);
});
