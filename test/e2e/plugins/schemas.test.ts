import { afterAll, expect, test } from "vitest";
import { shareNode } from "../../support/node.ts";

const typed = `
import { inspect } from "node:util";
import { definePlugin, z } from "@millrace/sdk";

const tree = z.object({ n: z.int(), get children() { return z.array(tree).optional(); } });
const handmade = {
  "~standard": {
    version: 1,
    vendor: "handmade",
    validate: async (n) => (n % 2 ? { issues: [{ message: "is odd", path: [{ key: "n" }] }] } : { value: n / 2 }),
    jsonSchema: { input: () => ({ type: "integer" }) },
  },
};
const schemas = {
  bigint: z.object({ id: z.bigint() }),
  int64: z.object({ id: z.int64() }),
  either: z.union([z.string(), z.array(z.bigint())]),
  coerce: z.object({ n: z.coerce.number().min(5), at: z.coerce.date() }),
  trim: z.string().trim().max(3),
  flags: z.string().regex(/^abc$/i),
  unicode: z.string().regex(/^\\p{L}+$/u),
  defaults: z.object({ n: z.number().default(1), id: z.bigint().default(5n) }),
  fallback: z.object({ n: z.number().catch(0) }),
  preprocess: z.preprocess((value) => String(value), z.string()),
  transform: z.string().transform((text) => text.length),
  refine: z.object({ from: z.int(), to: z.int() }).refine(({ from, to }) => from < to, { path: ["to"], error: "is too early" }),
  tagged: z.discriminatedUnion("kind", [z.object({ kind: z.literal("a"), a: z.int() }), z.object({ kind: z.literal("b"), b: z.string() })]),
  formats: z.object({ email: z.email(), url: z.url(), at: z.iso.datetime({ offset: true }), cents: z.number().multipleOf(0.01) }),
  strict: z.strictObject({ a: z.int() }),
  nullable: z.object({ a: z.int() }).nullable(),
  tree,
  handmade,
};
export default definePlugin({
  name: "typed",
  activities: Object.fromEntries(
    Object.entries(schemas).map(([name, input]) => [name, { input, run: (value) => inspect(value, { depth: 9, breakLength: Infinity, compact: 9 }) }]),
  ),
});`;
const node = await shareNode(afterAll, { files: { "plugins/typed.ts": typed } });
const send = (name, json) => node.request("POST", `/activities/typed.${name}/jobs?wait=50s`, json);

test.each([
  ["bigint", '{"id": 8202522731445525542}', "{ id: 8202522731445525542n }"],
  ["bigint", '{"id": 7}', "{ id: 7n }"],
  ["int64", '{"id": 9223372036854775807}', "{ id: 9223372036854775807n }"],
  ["either", "[1, 8202522731445525542]", "[ 1n, 8202522731445525542n ]"],
  ["coerce", '{"n": "7", "at": "2027-01-31"}', "{ n: 7, at: 2027-01-31T00:00:00.000Z }"],
  ["trim", '"  abc  "', "'abc'"],
  ["flags", '"ABC"', "'ABC'"],
  ["unicode", '"Åsa"', "'Åsa'"],
  ["defaults", "{}", "{ n: 1, id: 5n }"],
  ["fallback", '{"n": "many"}', "{ n: 0 }"],
  ["fallback", "{}", "{ n: 0 }"],
  ["preprocess", "12", "'12'"],
  ["transform", '"four"', "4"],
  ["tagged", '{"kind": "b", "b": "x", "more": 1}', "{ kind: 'b', b: 'x' }"],
  [
    "formats",
    '{"email": "a@example.com", "url": "https://example.com/å", "at": "2027-01-31T08:00:00+01:00", "cents": 19.99}',
    "{ email: 'a@example.com', url: 'https://example.com/å', at: '2027-01-31T08:00:00+01:00', cents: 19.99 }",
  ],
  ["tree", '{"n": 1, "children": [{"n": 2}]}', "{ n: 1, children: [ { n: 2 } ] }"],
  ["handmade", "8", "4"],
])("the %s schema takes %s, and the activity gets %s", async (name, json, output) => {
  expect((await send(name, json)).body).toMatchObject({ state: "succeeded", output });
});

test.each([
  ["bigint", '{"id": "7"}', "input.id"],
  ["trim", "5", "input"],
  ["strict", '{"a": 1, "b": 2}', "input.b"],
  ["tagged", '{"kind": "b", "b": 1}', "input.b"],
  ["tagged", '{"kind": "c"}', "input.kind"],
  ["tree", '{"n": 1, "children": [{"children": []}]}', "input.children.0.n"],
  ["nullable", '{"a": "1"}', "input.a"],
  ["handmade", '"8"', "input"],
])("the %s schema refuses %s at enqueue, naming %s", async (name, json, field) => {
  const { status, body } = await send(name, json);
  expect(status).toBe(422);
  expect(body.errors.map((error) => error.field)).toEqual([field]);
});

test.each([
  ["refine", '{"from": 2, "to": 1}', /^input\.to: is too early$/],
  ["coerce", '{"n": "4", "at": 0}', /^input\.n: /],
  ["flags", '"abd"', /^input: /],
  ["handmade", "7", /^input\.n: is odd$/],
])("what only the %s schema itself can refuse, %s, breaks the job without a retry", async (name, json, message) => {
  const { body } = await send(name, json);
  expect(body).toMatchObject({ state: "broken", attempts: 1, error: { message: expect.stringMatching(message) } });
});
