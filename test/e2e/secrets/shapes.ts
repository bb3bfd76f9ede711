/** Input schemas with a secret field, each with the input that puts something there. */
export const SHAPES = {
  whole: ["secret()", (it) => it],
  checked: ["z.object({ a: secret().trim().min(4).describe('A').refine(Boolean).optional() })", (it) => ({ a: it })],
  wrapped: ["z.object({ a: secret(z.string().max(99)).nullable().default(null) })", (it) => ({ a: it })],
  listed: ["z.array(z.object({ a: z.array(secret()) }))", (it) => [{ a: [] }, { a: [it] }]],
  paired: ["z.tuple([z.string(), secret()])", (it) => ["user", it]],
  keyed: ["z.record(z.string(), secret())", (it) => ({ secret: it })],
  either: ["z.object({ a: z.union([z.number(), z.string().min(2), secret()]) })", (it) => ({ a: it })],
  tagged: [
    `z.discriminatedUnion("kind", [
      z.object({ kind: z.literal("open"), value: z.string() }), z.object({ kind: z.literal("closed"), value: secret() })])`,
    (it) => ({ kind: "closed", value: it }),
  ],
  both: ["z.object({ a: z.number() }).and(z.object({ b: secret() }))", (it) => ({ a: 1, b: it })],
  nested: ["tree", (it) => ({ below: [{ below: [{ key: it }] }] })],
  prepared: ["z.preprocess((given) => given, z.object({ a: secret() }))", (it) => ({ a: it })],
  caught: ["z.object({ a: z.object({ b: secret() }).catch({ b: '' }) })", (it) => ({ a: { b: it } })],
  transformed: ["z.object({ a: secret().transform((text) => text) })", (it) => ({ a: it })],
};

export const shapesPlugin = `
  import { createHash } from "node:crypto";
  import { defineActivity, definePlugin, secret, z } from "@millrace/sdk";

  const tree = z.object({ key: secret().optional(), get below() { return z.array(tree).optional(); } });
  const run = (input) => createHash("sha256").update(JSON.stringify(input)).digest("hex");
  export default definePlugin({
    name: "shapes",
    activities: { ${Object.entries(SHAPES).map(([name, [input]]) => `${name}: defineActivity({ input: ${input}, run })`)} },
  });`;
