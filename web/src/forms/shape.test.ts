import { secret, z } from "@millrace/sdk";
import fc from "fast-check";
import { expect, test } from "vitest";
import { resolve } from "./schema.ts";
import { blankOf, fit, shapeOf } from "./shape.ts";

const jsonOf = (schema) => (schema instanceof z.ZodType ? z.toJSONSchema(schema, { io: "input" }) : schema);
const shape = (schema) => shapeOf(resolve(jsonOf(schema), jsonOf(schema)), jsonOf(schema));

test.each([
  ["a nullable string", z.string().nullable(), { kind: "text" }],
  ["a list of types", { type: ["integer", "null"] }, { kind: "number" }],
  ["literals of two types", z.union([z.literal(1), z.literal("last")]), { kind: "choice", values: [1, "last"] }],
  ["a list of a few values", z.array(z.enum(["a", "b"])), { kind: "choices" }],
  ["a list from a short range", z.array(z.int().min(1).max(2).or(z.literal("last"))), { values: [1, 2, "last"] }],
  ["a list of any whole numbers", z.array(z.int()), { kind: "list" }],
  ["a secret", secret(), { kind: "secret" }],
  ["a record with known keys", z.partialRecord(z.enum(["mon"]), z.int()), { kind: "object", required: [] }],
  ["a record of anything", z.record(z.string(), z.unknown()), { kind: "json" }],
  ["a tuple", z.tuple([z.int()]), { kind: "json" }],
  [
    "an intersection",
    z.intersection(z.object({ a: z.int() }), z.object({ b: z.int() })),
    { kind: "object", required: ["a", "b"] },
  ],
  [
    "an object that demands one of two fields",
    z
      .object({ url: z.string().optional(), file: z.string().optional() })
      .meta({ allOf: [{ oneOf: [{ required: ["url"] }, { required: ["file"] }] }] }),
    { kind: "object", required: [] },
  ],
  [
    "an old-style reference",
    { $ref: "#/definitions/a~1b", definitions: { "a/b": { type: "boolean" } } },
    { kind: "boolean" },
  ],
  ["a reference to itself", { $ref: "#" }, { kind: "json" }],
  ["a reference to another host", { $ref: "https://example.com/a" }, { kind: "json" }],
])("%s gets its control", (_, schema, expected) => {
  expect(shape(schema)).toMatchObject(expected);
});

test("a union has a variant for each value of its tag, and a value picks its own", () => {
  const { tag, variants } = shape(
    z.discriminatedUnion("type", [
      z.object({ at: z.string(), type: z.enum(["daily", "weekly"]) }),
      z.object({ type: z.literal("once") }),
    ]),
  );
  expect([tag, variants.map(({ name }) => name)]).toEqual(["type", ["daily", "weekly", "once"]]);
  expect(variants.map(({ schema }) => fit({ type: "weekly" }, schema, {}) > 0)).toEqual([false, true, false]);
  expect(blankOf(variants[1].schema, {})).toEqual({ type: "weekly", at: "" });
});

test("no schema, however malformed its references and choices, keeps a form from being made", () => {
  const { schema } = fc.letrec((tie) => {
    const inner = fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(true, {}, { $ref: "#" }, { $ref: "#/items" }, { type: "null" }),
      tie("schema"),
    );
    const list = fc.array(inner, { maxLength: 3 });
    const type = fc.constantFrom("object", "array", "string", ["object", "array"], []);
    const properties = fc.dictionary(fc.constantFrom("a", "constructor"), inner);
    return {
      schema: fc.record(
        {
          type,
          properties,
          items: inner,
          anyOf: list,
          allOf: list,
          required: fc.constant(["a", "constructor"]),
          minItems: fc.constant(1),
        },
        { requiredKeys: [] },
      ),
    };
  });
  fc.assert(
    fc.property(schema, (root) => fit(blankOf(root, root), resolve(root, root), root) >= 0),
    { seed: 1, numRuns: 300 },
  );
});
