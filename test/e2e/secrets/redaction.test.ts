import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import { env, expectNowhere, files, hashOf, newValue } from "./vault.ts";

const careless = `
  import { spawnSync } from "node:child_process";
  import { createHash } from "node:crypto";
  import { writeSync } from "node:fs";
  import { setTimeout } from "node:timers/promises";
  import { threadId } from "node:worker_threads";
  import { defineActivity, definePlugin, PermanentError, secret, z } from "@millrace/sdk";

  const hash = (value) => createHash("sha256").update(value).digest("hex");
  const given = (run, more) => defineActivity({ ...more, run: async (input, job) => run(await job.secret(input.name), job, input) });
  let cached;

  export default definePlugin({
    name: "careless",
    activities: {
      spill: given((value, job) => {
        const bytes = Buffer.from(value);
        const forms = [value, JSON.stringify({ value }), encodeURIComponent(value), bytes.toString("hex")];
        for (const user of ["a:", "ab:", "abc:"]) forms.push(Buffer.from(user + value).toString("base64"));
        for (const form of forms) job.log.info(form, { [form]: [form], error: new Error(form) });
        console.log({ value, bytes });
        console.warn("%o", [value]);
        process.stderr.write(bytes);
        job.log.info("x".repeat(15_975) + value);
        console.log(["x".repeat(9975) + value]);
        job.progress({ value });
        return { forms, [value]: 1, bytes, kept: 8202522731445525542n };
      }),
      fail: given((value) => {
        throw new Error("x".repeat(7975) + value, { cause: new Error(value) });
      }),
      stray: given(async (value) => {
        globalThis.setTimeout(() => { throw new Error("stray " + value); });
        await setTimeout(20_000);
      }),
      raw: given(async (value) => {
        writeSync(2, "first half " + value.slice(0, 12));
        await setTimeout(100);
        writeSync(2, value.slice(12) + " second half\\n");
        spawnSync("echo", ["program", value, "printed"], { stdio: "inherit" });
      }),
      cache: given((value) => { cached = value; return threadId; }),
      later: defineActivity({ run: () => { console.log("cached", cached); return { threadId, cached }; } }),
      many: defineActivity({ input: z.array(secret()), run: (values) => hash(values.join()) }),
      hand: given((value, job) => {
        job.enqueue("vault.signIn", { password: value, note: "for " + value }, { idempotencyKey: value, lockKey: value });
      }),
      misdirect: given((value, job) => job.enqueue("core.echo", 1, { queue: value })),
      save: defineActivity({
        ownRunner: true,
        async run({ name }, job) {
          const { value } = await job.step("fetch", async () => ({ value: await job.secret(name) }));
          await job.state.set("for " + value, [value]);
          job.log.info(value);
          if (job.attempt === 1) throw new PermanentError("once more");
          return { step: hash(value), state: hash((await job.state.get("for " + value))[0]), value };
        },
      }),
    },
  });`;

const node = await shareNode(afterAll, {
  files: { ...files, "plugins/careless.ts": careless },
  env,
  args: ["--max-threads", "1"],
});

async function stored(value = newValue()) {
  const name = `s-${hashOf(value).slice(0, 8)}`;
  await node.put(`/secrets/${name}`, { value });
  return { name, value };
}
const logOf = async (id) => (await node.get(`/jobs/${id}/logs`)).items.map(({ message }) => message);

test("a value shows in no log, progress or output, in any usual encoding, even where the text is cut", async () => {
  const [first, second] = [newValue(), newValue()];
  const { name, value } = await stored(`${first} "é'/+&\n${second}`);
  const { text, body: job } = await node.request("POST", "/jobs?wait=50s", {
    activity: "careless.spill",
    input: { name },
  });
  expect(job).toMatchObject({ state: "succeeded", progress: { value: "[redacted]" }, output: { "[redacted]": 1 } });
  expect(job.output.forms.slice(0, 4)).toEqual(["[redacted]", '{"value":"[redacted]"}', "[redacted]", "[redacted]"]);
  expect(text).toContain('"kept":8202522731445525542');
  expect(await logOf(job.id)).toHaveLength(12);
  const bytes = Buffer.from(first);
  const encoded = ["a:", "ab:", "abc:"].map((user) =>
    Buffer.from(user + value)
      .toString("base64")
      .slice(8, 24),
  );
  await expectNowhere(node, first.slice(0, 8), second, bytes.toString("hex"), bytes.join(), ...encoded);
});

test("errors, their causes and errors that nothing caught are redacted", async () => {
  const { name, value } = await stored(newValue() + newValue());
  expect((await node.run("careless.fail", { name })).error.stack).toContain("Caused by: Error: [redacted]");
  expect((await node.run("careless.stray", { name })).error.message).toContain("stray [redacted]");
  expect((await node.run("careless.misdirect", { name })).error.message).toContain('queue: "[redacted]" is unknown');
  await expectNowhere(node, value.slice(0, 8));
});

test("what native code and programs print is redacted in the node's log, even if it comes in pieces", async () => {
  const { name, value } = await stored(newValue() + newValue());
  await node.run("careless.raw", { name });
  await eventually(() => expect(node.printed.stdout).toMatch(/\[redacted\] second half/));
  await eventually(() => expect(node.printed.stdout).toMatch(/program \[redacted\] printed/));
  await expectNowhere(node, value.slice(0, 12), value.slice(12));
});

test("a value that a plugin kept is redacted in a later job of the thread", async () => {
  const { name, value } = await stored();
  const { output: threadId } = await node.run("careless.cache", { name });
  const later = await node.run("careless.later");
  expect(later.output).toEqual({ threadId, cached: "[redacted]" });
  expect(await logOf(later.id)).toEqual(["cached [redacted]"]);
  await expectNowhere(node, value);
});

test("a weak secret, or one that a caller chose, changes nothing in the outputs of another plugin", async () => {
  const { name } = await stored("invoices");
  await node.run("careless.cache", { name });
  await node.run("vault.signIn", { password: "customer-number" });
  const input = { "customer-number": "invoices" };
  expect((await node.run("core.echo", input)).output).toEqual(input);
});

test("an inline value changes nothing in another job's output, in the same plugin either", async () => {
  const { output: first } = await node.run("careless.later");
  await node.run("careless.many", [String(hashOf("plain")).slice(0, 20)]);
  const { output } = await node.run("careless.many", ["plain"]);
  expect((await node.run("careless.later")).output.threadId).toBe(first.threadId);
  expect(output).toBe(hashOf("plain"));
});

test("a thread that has been given many values is replaced, and no job fails for it", async () => {
  const threadOf = async () => (await node.run("careless.later")).output.threadId;
  const before = await threadOf();
  const inputs = Array.from({ length: 10 }, () => Array.from({ length: 30 }, newValue));
  const { ids } = await node.post("/jobs/batch", {
    jobs: inputs.map((input) => ({ activity: "careless.many", input })),
  });
  for (const [index, id] of ids.entries())
    expect(await node.reach(id, "succeeded")).toMatchObject({ attempts: 1, output: hashOf(inputs[index].join()) });
  expect(await threadOf()).not.toBe(before);
});

test("a child keeps a value only in its secret fields, and keys that held one still tell children apart", async () => {
  const secrets = [await stored(), await stored()];
  const parents = [];
  for (const { name } of [...secrets, secrets[0]]) parents.push((await node.run("careless.hand", { name })).id);
  const { items } = await node.get("/jobs?activity=vault.signIn");
  const children = items.filter(({ parentId }) => parents.includes(parentId)).reverse();
  expect(children.map(({ parentId }) => parentId)).toEqual(parents.slice(0, 2));
  expect(children[0].lockKey).not.toBe(children[1].lockKey);
  for (const [index, { id }] of children.entries()) {
    expect(await node.reach(id, "succeeded")).toMatchObject({
      input: { password: { secret: "inline #1" }, note: "for [redacted]" },
      output: { hash: hashOf(secrets[index].value) },
    });
  }
  await expectNowhere(node, ...secrets.map(({ value }) => value));
});

test("steps and state give a retry the real value, which is redacted in a thread that never asked for it", async () => {
  const { name, value } = await stored();
  const { id } = await node.run("careless.save", { name });
  await node.request("DELETE", `/secrets/${name}`);
  await node.post(`/jobs/${id}/retry`);
  expect((await node.reach(id, "succeeded")).output).toEqual({
    step: hashOf(value),
    state: hashOf(value),
    value: "[redacted]",
  });
  await expectNowhere(node, value);
});
