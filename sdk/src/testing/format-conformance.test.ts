import { expect, test } from "vitest";
import { z } from "zod";
import { defineFormat } from "../format.ts";
import { formatConformance } from "./format-conformance.ts";

const sound = defineFormat({
  reader: {
    async *read(bytes) {
      const chunks = [];
      for await (const chunk of bytes) chunks.push(chunk);
      const lines = String(Buffer.concat(chunks)).split("\n").slice(0, -1);
      yield lines.map((value, at) => ({ line: at + 1, value }));
    },
  },
  writer: {
    extension: "txt",
    contentType: () => "text/plain",
    async *write(batches) {
      for await (const records of batches) yield Buffer.from(`${records.join("\n")}\n`);
    },
  },
});

async function failures({ reader = {}, writer = {} }) {
  const format = { reader: { ...sound.reader, ...reader }, writer: { ...sound.writer, ...writer } };
  const failed = [];
  for (const { name, run } of formatConformance(format, [{ name: "words", records: ["Grüße", "b", "c"] }])) {
    await run().catch(() => failed.push(name));
  }
  return failed;
}

test("a sound format passes", async () => {
  expect(await failures({})).toEqual([]);
});

test("a reader that takes each chunk by itself fails", async () => {
  async function* read(bytes) {
    for await (const chunk of bytes) yield* sound.reader.read([chunk]);
  }
  expect(await failures({ reader: { read } })).toEqual([expect.stringMatching(/wherever its chunks end/)]);
});

test("a writer that forgets the end of a batch fails", async () => {
  async function* write(batches) {
    for await (const records of batches) yield Buffer.from(records.join("\n"));
    yield Buffer.from("\n");
  }
  expect(await failures({ writer: { write } })).toEqual([expect.stringMatching(/batches of any size/)]);
});

test.each([z.object({}), z.strictObject({ bare: z.string().optional() })])(
  "options that are loose or not described fail (%#)",
  async (options) => expect(await failures({ reader: { options } })).toEqual([expect.stringMatching(/its options/)]),
);
