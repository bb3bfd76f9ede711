import fc from "fast-check";
import { expect, test } from "vitest";
import { grouped, groupingOf } from "./group.ts";

async function fold(values, groupBy = "k", mostRows = 1000, bytes = 2 ** 20) {
  async function* rows() {
    for (const [at, value] of values.entries()) yield [{ record: at + 1, line: at + 1, nth: 0, value }];
  }
  const entries = [];
  for await (const batch of grouped(rows(), groupingOf(groupBy), { rows: mostRows, bytes })) entries.push(...batch);
  return entries;
}

test("rows fold into one record for each key, or the message says that they lie too far apart", async () => {
  const folds = async (keys, most) => {
    const rows = keys.map((k, n) => ({ k, n }));
    const expected = [...new Set(keys)].map((k) => rows.filter((row) => row.k === k));
    const result = await fold(rows, "k", most).catch((error) => error);
    if (result instanceof Error && keys.length > most) expect(result.message).toMatch(/too far apart|more than/);
    else expect(result.map(({ value }) => value.lines).sort((a, b) => a[0].n - b[0].n)).toEqual(expected);
  };
  const keys = fc.array(fc.nat(60), { maxLength: 80, size: "max" });
  await fc.assert(fc.asyncProperty(keys, fc.integer({ min: 1, max: 80 }), folds), { seed: 8, numRuns: 300 });
});

test("sorted rows fold however many there are, and a key that comes back too late is refused", async () => {
  const rows = Array.from({ length: 300 }, (_, n) => ({ k: n >> 1 }));
  expect(await fold(rows, "k", 4)).toHaveLength(150);
  await expect(fold([...rows, { k: 3 }], "k", 4)).rejects.toThrow("line 301: the rows of 3 lie too far apart");
});

test("wide rows are passed on before many have come, and one record of too many bytes is refused", async () => {
  const text = "x".repeat(2 ** 18);
  let read = 0;
  async function* rows() {
    while (read < 1000) yield [{ line: ++read, value: { k: read, nested: [{ text }] } }];
  }
  const first = await grouped(rows(), groupingOf("k")).next();
  expect([read, first.value[0].value.k]).toEqual([256, 1]);
  await expect(fold(Array(5).fill({ k: 1, text }))).rejects.toThrow("line 4: 1 has more than 1000 rows or 1 MB");
});

test("header fields may stand in one row only, and must not disagree", async () => {
  const rows = [
    { k: 1, who: "", item: "a" },
    { k: 1, who: "Ann", item: "b" },
    { k: 2, who: "Bo", item: "c" },
    { k: 2, who: "Cy", item: "d" },
  ];
  const [first, second] = await fold(rows, { key: "k", into: "items", header: ["who"] });
  expect(first.value).toEqual({ k: 1, who: "Ann", items: [{ item: "a" }, { item: "b" }] });
  expect(second).toMatchObject({ line: 4, fault: 'who is "Cy", and "Bo" in an earlier row of the same record' });
});

test("a row without a key breaks the whole input, since any record could be missing it", async () => {
  await expect(fold([{ k: 1 }, { k: "" }])).rejects.toThrow("line 2: the row has no k");
});
