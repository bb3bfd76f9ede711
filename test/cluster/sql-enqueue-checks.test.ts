/** `millrace.enqueue` and POST /jobs are two implementations of one gate. These tests hold them together. */
import { randomUUID } from "node:crypto";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { shareNode } from "../support/node.ts";
import { connectCaller } from "./sql-caller.ts";

/** Each schema, with an input that fits it. Those whose names end in `Loosely` have a pattern, which SQL cannot check. */
const SCHEMAS = {
  order: [
    `z.strictObject({ id: z.int().positive(), note: z.string().min(1).max(3).optional(), rush: z.boolean().default(false),
      lines: z.array(z.object({ price: z.number().gt(0).lt(100).multipleOf(0.01), unit: z.enum(["a", "b"]) })).min(1).max(2) })`,
    { id: 1, note: "abc", lines: [{ price: 0.07, unit: "a" }] },
  ],
  tagged: [
    `z.discriminatedUnion("kind", [z.object({ kind: z.literal("a"), n: z.number() }), z.strictObject({ kind: z.literal("b"), s: z.string().nullable() })])`,
    { kind: "b", s: null },
  ],
  tuple: ["z.tuple([z.bigint(), z.literal([1, 'a', null]), z.never().optional()])", [1, "a"]],
  rest: ["z.tuple([z.string()], z.number().min(-1).max(1))", ["a", 1, -1]],
  record: [
    `z.record(z.string().max(2), z.union([z.boolean(), z.literal("\\0"), z.literal(2 ** 53)]))`,
    { a: true, b: "\0" },
  ],
  both: [
    "z.intersection(z.object({ a: z.number() }), z.object({ b: z.null() }).catchall(z.number()))",
    { a: 1, b: null },
  ],
  either: ["z.xor([z.object({ a: z.number() }), z.object({ b: z.number() })])", { a: 1, b: "b" }],
  tree: ["z.object({ top: tree })", { top: { n: 1, kids: [{ n: 2, kids: [] }] } }],
  mailLoosely: ["z.object({ to: z.email(), link: z.url().optional() })", { to: "a@example.com" }],
  eitherLoosely: ["z.array(z.xor([z.string().regex(/^a/), z.string().regex(/b$/)]))", ["a", "b"]],
  keysLoosely: ["z.looseRecord(z.string().regex(/^a/), z.number())", { a: 1, b: "b" }],
};

const plugin = `
  import { defineActivity, definePlugin, z } from "@millrace/sdk";
  const tree = z.object({ n: z.number(), get kids() { return z.array(tree); } });
  const nest = z.lazy(() => z.union([z.number(), z.array(nest)]));
  const taking = (input) => defineActivity({ input, run() {} });
  export default definePlugin({ name: "gate", activities: {
    ${Object.entries(SCHEMAS).map(([name, [schema]]) => `${name}: taking(${schema})`)},
    nest: taking(nest), owned: taking(z.object({})),
  } });`;

// A node that runs no job: only its answers matter here.
const node = await shareNode(afterAll, { files: { "plugins/gate.ts": plugin }, args: ["--node-types", "web"] });
const caller = await connectCaller(node.databaseUrl, afterAll);

const snake = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** `{id}` or `{field}`. The input is JSON text. */
async function byHttp(activity, input, options = {}) {
  const rest = JSON.stringify({ activity, ...options }).slice(1);
  const answer = await node.request("POST", "/jobs", `{${input === undefined ? "" : `"input":${input},`}${rest}`);
  if (answer.status === 202) return { id: answer.body.id };
  expect([400, 413, 422]).toContain(answer.status);
  return { field: answer.body.errors?.[0].field ?? "input" };
}

async function bySql(activity, input, options = {}) {
  const named = Object.fromEntries(Object.entries(options).map(([name, value]) => [snake(name), value]));
  try {
    return { id: await caller.enqueue(activity, input, named) };
  } catch (error) {
    if (error.code !== "22023") throw error;
    expect(error.message.startsWith(`${error.column}: `)).toBe(true);
    return { field: error.column };
  }
}

const check = (arbitrary, numRuns, holds) => fc.assert(fc.asyncProperty(arbitrary, holds), { seed: 3, numRuns });

// biome-ignore format: a table
const UNITS = [
  "a", "b", "u", "0", "e", "d800", "u0000", "1e5", " ", "\\", '"', "/", "\0", "\x01", "\x02", "\n", "\x1f", "\x7f", "é", "\u2028",
  "\ud7ff", "\ud800", "\udbff", "\udc00", "\udfff", "\ue000", "\uffff", "😀", "\u{10ffff}",
];
// biome-ignore format: a table
const NUMBERS = [
  "0", "-0", "-0.0", "1", "1.0", "1.50", "-1", "0.07", "100", "1E2", "1e-7", "0.000001", "0.0000001", "1e21", "1e23", "-1e23", "9.5e21",
  "1000000000000000000000", "9007199254740991", "9007199254740992", "9007199254740993", "9007199254740993.0", "9007199254740991.4",
  "0.1000000000000000055511", "99.99999999999999999", "5e-324", "1e-400", "0e999", "1e-9999999", "1.7976931348623157e308", "9".repeat(400),
];

const escaped = (text) =>
  text.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`);
const string = fc
  .tuple(fc.string({ unit: fc.constantFrom(...UNITS), maxLength: 4 }), fc.boolean())
  .map(([text, plain]) => (plain ? JSON.stringify(text) : `"${escaped(text)}"`));
const number = fc.oneof(
  fc.constantFrom(...NUMBERS),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
  fc.tuple(fc.integer(), fc.integer({ min: -30, max: 30 })).map(([digits, power]) => `${digits}e${power}`),
);
/** JSON as text, in all the ways of spelling it. */
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(string, number, fc.constantFrom("true", "false", "null")),
    fc.array(tie("json"), { maxLength: 4 }).map((items) => `[${items.join(" ,\n")}]`),
    fc
      .array(fc.tuple(string, tie("json")), { maxLength: 6 })
      .map((fields) => `{${fields.map((field) => field.join(": "))}}`),
  ),
}));

async function expectOneJob(input, idempotencyKey, sqlFirst) {
  const [first, second] = sqlFirst ? [bySql, byHttp] : [byHttp, bySql];
  const { id } = await first("core.echo", input, { idempotencyKey });
  expect(await second("core.echo", input, { idempotencyKey }), input).toEqual({ id: expect.stringMatching(`^${id}$`) });
}

test("a key that one way took is a repeat the other way, for any input", async () => {
  for (const input of [...NUMBERS, undefined]) await expectOneJob(input, randomUUID(), true);
  await expectOneJob(
    JSON.stringify(Object.fromEntries(UNITS.flatMap((a) => UNITS.map((b) => [a + b, b + a])))),
    '"\\\n😀',
    true,
  );
  await expectOneJob(`[${fc.sample(number, { seed: 3, numRuns: 5000 })}]`, randomUUID(), false);
  await check(fc.tuple(json, fc.boolean()), 300, ([input, sqlFirst]) => expectOneJob(input, randomUUID(), sqlFirst));
});

test("both ways agree on whether two inputs under one key are the same", async () => {
  await check(fc.oneof(fc.tuple(string, string), fc.tuple(number, number)), 100, async ([first, second]) => {
    const options = { idempotencyKey: randomUUID() };
    await bySql("core.echo", first, options);
    const { id, field } = await byHttp("core.echo", second, options);
    expect(await bySql("core.echo", second, options)).toEqual({ id, field: field && snake(field) });
  });
});

/** The text of a value, with now and then a part replaced, left out or added. */
function near(value) {
  const now = (usual, seldom) => fc.oneof({ arbitrary: usual, weight: 8 }, seldom);
  const stray = fc.oneof(string, number, json, fc.constantFrom('"a"', '"ab"', "1", "null", "[]", "{}"));
  if (typeof value !== "object" || value === null) return now(fc.constant(JSON.stringify(value)), stray);
  const isList = Array.isArray(value);
  const absent = fc.constant(undefined);
  const parts = Object.entries(value).map(([name, part]) =>
    now(
      near(part).map((text) => (isList ? text : `"${name}":${text}`)),
      absent,
    ),
  );
  const added = isList ? fc.oneof(stray, near(value[0] ?? 1)) : fc.tuple(string, stray).map((field) => field.join(":"));
  const inner = fc.tuple(...parts, now(absent, added)).map((texts) => texts.filter(Boolean).join());
  return now(
    inner.map((text) => (isList ? `[${text}]` : `{${text}}`)),
    stray,
  );
}

test.each(Object.keys(SCHEMAS))("SQL refuses an input for the schema `%s` only where the node does", async (name) => {
  const seen = new Set();
  await check(near(SCHEMAS[name][1]), 120, async (input) => {
    const [http, sql] = await Promise.all([byHttp, bySql].map((enqueue) => enqueue(`gate.${name}`, input)));
    seen.add(sql.id ? "accepted" : "refused");
    if (http.id) expect(sql).toHaveProperty("id");
    // Where the node compares a number that it has rounded with a constant, SQL does not decide either.
    else if (!name.endsWith("Loosely") && !/\d{16}|\de/i.test(input)) expect(sql.field).toMatch(/^input/);
  });
  expect([...seen].sort()).toEqual(["accepted", "refused"]);
});

test.each([
  ["order", '{"id": 1, "lines": [{"price": 1, "unit": "c"}]}', "input.lines.0.unit"],
  ["order", '{"id": 1, "lines": [{"price": 1.001, "unit": "a"}]}', "input.lines.0.price"],
  ["order", '{"id": 9007199254740993, "lines": [{"price": 1, "unit": "a"}]}', "input.id"],
  ["order", '{"id": 1, "lines": [{"price": 1, "unit": "a"}], "more": 1}', "input.more"],
  ["order", '{"id": 1}', "input.lines"],
  ["tagged", '{"kind": "b", "s": 1}', "input.s"],
  ["tagged", '{"kind": "c"}', "input.kind"],
  ["tree", '{"top": {"n": 1, "kids": [{"n": "2", "kids": []}]}}', "input.top.kids.0.n"],
  ["rest", undefined, "input"],
])("both ways name the same field for %s with %s", async (name, input, field) => {
  expect([await byHttp(`gate.${name}`, input), await bySql(`gate.${name}`, input)]).toEqual([{ field }, { field }]);
});

test("both ways have the same limits on size, nesting and numbers", async () => {
  const nested = (levels) => `${"[".repeat(levels)}1${"]".repeat(levels)}`;
  const sized = (bytes) => `"${"é".repeat(bytes / 2 - 1)}"`;
  for (const [activity, within, beyond] of [
    ["gate.nest", nested(200), nested(201)],
    ["core.echo", `${'{"a":'.repeat(200)}1${"}".repeat(200)}`, `${'{"a":'.repeat(200)}{}${"}".repeat(200)}`],
    ["core.echo", sized(10 * 2 ** 20), `${sized(10 * 2 ** 20)} `],
    ["core.echo", "9".repeat(1000), "9".repeat(1001)],
    ["core.echo", "0.001e311", "0.001e312"],
  ]) {
    const idempotencyKey = randomUUID();
    const post = (input) =>
      node.request("POST", `/activities/${activity}/jobs?idempotencyKey=${idempotencyKey}`, input);
    expect(await bySql(activity, within, { idempotencyKey })).toEqual({ id: (await post(within)).body.id ?? "none" });
    expect([400, 413]).toContain((await post(beyond)).status);
    expect(await bySql(activity, beyond)).toEqual({ field: "input" });
  }
});

test("both ways take the same options, refuse them by the same field, and make the same job", async () => {
  for (const name of ["deleted", "changed", "own", "also-own"])
    await node.put(`/queues/${name}`, { activity: "gate.owned" });
  await node.request("DELETE", "/queues/deleted");
  await node.put("/queues/changed", {});
  const good = {
    queue: ["standard", "changed", "also-own", "own", "deleted", "system", "nowhere", ""],
    delay: ["0s", "1.5s", "36500d"],
    runAt: ["2001-01-01T00:00:00Z", "2099-01-01T00:00:00.123+14:00"],
    priority: [-2, 0, 2],
    lockKey: ["a", '"\\\n', "😀".repeat(256)],
  };
  const bad = [
    ...[{ delay: "36501d" }, { delay: "-1s" }, { runAt: "9999-01-01T00:00:00Z" }, { priority: 3 }, { priority: -3 }],
    ...["", "a".repeat(257)].flatMap((key) => [{ lockKey: key }, { idempotencyKey: key }]),
  ];
  const fields = Object.entries(good).map(([name, values]) => [
    name,
    fc.option(fc.constantFrom(...values), { nil: undefined, freq: 2 }),
  ]);
  const requests = fc.tuple(
    fc.constantFrom("core.echo", "gate.owned", "core.echo", "gate.owned", "core.nothing", "system.sweep"),
    fc.record(Object.fromEntries(fields)),
    fc.oneof({ arbitrary: fc.constant({}), weight: 3 }, fc.constantFrom(...bad)),
  );
  const shape = async (id, { runAt }) => {
    const job = await node.get(`/jobs/${id}`);
    const wait = Date.parse(job.runAt) - Date.parse(job.createdAt);
    return [job.queue, job.priority, job.lockKey, job.input, runAt && wait > 0 ? job.runAt : wait];
  };
  await check(requests, 300, async ([activity, usual, fault]) => {
    const options = { ...usual, ...fault };
    const [http, sql] = await Promise.all([byHttp, bySql].map((enqueue) => enqueue(activity, undefined, options)));
    expect(sql.field).toBe(http.field && snake(http.field));
    if (http.id) expect(await shape(sql.id, options)).toEqual(await shape(http.id, options));
  });
});
