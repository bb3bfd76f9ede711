import { randomBytes } from "node:crypto";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { gzip, unpack, zip } from "./hooks.ts";
import { zipped } from "./write-zip.ts";

const LIMITS = { maxFiles: 10_000, maxUnpackedMb: 4096, maxRatio: 200 };
const MB = 2 ** 20;
const text = Buffer.from("id\n1\n");

const inChunks = (bytes, size = 65_536) => ({
  async *[Symbol.asyncIterator]() {
    for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
  },
});

/** The files of an input, as `[name, bytes]`. */
async function filesOf(packed, { name = "in.csv.gz", chunk = 65_536, ...limits } = {}) {
  const verdict = await unpack({ name, size: packed.length }, inChunks(packed, chunk), { ...LIMITS, ...limits });
  if (!verdict) return undefined;
  const files = [];
  for await (const file of verdict.files) files.push([file.name, await buffer(Readable.from(file.bytes))]);
  return files;
}

/** A zip of one file, with its record in the central directory changed. */
function tampered(change, content = text) {
  const packed = Buffer.from(zipSync({ "a.csv": content }));
  change(packed.subarray(packed.lastIndexOf("PK\x01\x02")));
  return packed;
}

test("what is packed unpacks to the same, however it is cut", async () => {
  const file = fc.tuple(fc.stringMatching(/^(?:[a-zž]{1,4}\/)?[a-zč ]{1,6}\.x$/u), fc.uint8Array({ maxLength: 300 }));
  const files = fc.uniqueArray(file, { minLength: 1, maxLength: 4, selector: ([name]) => name });
  await fc.assert(
    fc.asyncProperty(files, fc.integer({ min: 1, max: 64 }), async (given, chunk) => {
      const expected = given.map(([name, bytes]) => [name, Buffer.from(bytes)]);
      const packed = await buffer(
        zipped(given.map(([name, bytes]) => ({ name, modified: 0, bytes: inChunks(bytes, chunk) }))),
      );
      expect(await filesOf(packed, { chunk })).toEqual(expected);
      const gzipped = await buffer(gzip({ bytes: inChunks(given[0][1], chunk), extension: "csv" }).bytes);
      expect(await filesOf(gzipped, { chunk })).toEqual([["in.csv", expected[0][1]]]);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test.each(["", "P", "PK,name\n1,2\n", "id\n1\n"])("%j is left as it is", async (plain) => {
  expect(await filesOf(Buffer.from(plain))).toBeUndefined();
});

test("folders, and what Finder and Explorer add, are no files, and a backslash parts folders", async () => {
  const litter = { "__MACOSX/a/._1.csv": text, "a/.DS_Store": text, "Thumbs.db": text, "a/": new Uint8Array() };
  const packed = zipSync({ ...litter, "./a/1.csv": text, "b\\2.csv": [text, { level: 0 }] });
  expect(await filesOf(packed)).toEqual([
    ["a/1.csv", text],
    ["b/2.csv", text],
  ]);
});

test("a workbook stays whole, and gzip files that were joined are read through", async () => {
  const workbook = Buffer.from(zipSync({ "xl/workbook.xml": text, "[Content_Types].xml": text }));
  expect(await filesOf(workbook, { name: "a.xlsx" })).toEqual([["a.xlsx", workbook]]);
  expect(await filesOf(Buffer.concat([gzipSync("a"), gzipSync("b")]))).toEqual([["in.csv", Buffer.from("ab")]]);
});

const zeros = Buffer.alloc(11 * MB);
const flipped = (bytes, at) => bytes.map((byte, index) => (index === at ? byte ^ 1 : byte));

test.each([
  ["a way up", () => zipSync({ "a/../../x": text }), '"a/../../x" leads out of its folder'],
  ["a way up by backslashes", () => zipSync({ "..\\x": text }), "leads out of its folder"],
  ["an absolute path", () => zipSync({ "/x": text }), '"/x" leads out of its folder'],
  ["a drive", () => zipSync({ "C:x": text }), "leads out of its folder"],
  ["a link", () => zipSync({ x: [text, { os: 3, attrs: (0o120777 << 16) >>> 0 }] }), '"x" is a link'],
  ["one name twice", () => zipSync({ x: text, "./x": text }), '"x" is there twice'],
  ["a line break in a name", () => zipSync({ "é\nb": text }), "has no name that a file can have"],
  ["a long name", () => zipSync({ ["x".repeat(256)]: text }), "255 bytes"],
  ["a password", () => tampered((record) => record.writeUInt16LE(1, 8)), "has a password"],
  ["another method", () => tampered((record) => record.writeUInt16LE(14, 10)), "method 14"],
  ["a wrong checksum", () => tampered((record) => record.writeUInt32LE(1, 16)), "a checksum is wrong"],
  ["a false size", () => tampered((record) => record.writeUInt32LE(9, 24), zeros), "damaged: too many bytes"],
  ["no file", () => zipSync({}), "holds no file"],
  ["half a zip", () => zipSync({ x: text }).subarray(0, 50), "damaged"],
  ["half a gzip", () => gzipSync(randomBytes(1000)).subarray(0, 500), "damaged"],
  ["a changed gzip", () => flipped(gzipSync(randomBytes(1000)), 500), "damaged"],
  ["a zip bomb", () => zipSync({ x: zeros.subarray(5 * MB), y: zeros.subarray(5 * MB) }), "200 times its size"],
  ["a gzip bomb", () => gzipSync(zeros), "200 times its size"],
])("an archive with %s is refused for good", async (_what, make, words) => {
  await expect(filesOf(make())).rejects.toMatchObject({ name: "DataError", message: expect.stringContaining(words) });
});

test("each limit names its setting, and follows it", async () => {
  await expect(filesOf(zipSync({ a: text, b: text }), { maxFiles: 1 })).rejects.toThrow(/1 entries.*maxFiles/);
  await expect(filesOf(gzipSync(zeros), { maxUnpackedMb: 1 })).rejects.toThrow(/1 MB.*maxUnpackedMb/);
  expect((await filesOf(gzipSync(zeros), { maxRatio: 2000 }))[0][1].length).toBe(zeros.length);
});

test("a failure to read the input is not taken for damage", async () => {
  const failure = new Error("the database is away");
  const failing = {
    async *[Symbol.asyncIterator]() {
      yield gzipSync(text).subarray(0, 12);
      throw failure;
    },
  };
  const { value } = await (await unpack({ size: 30 }, failing, LIMITS)).files[Symbol.asyncIterator]().next();
  await expect(buffer(Readable.from(value.bytes))).rejects.toBe(failure);
});

test("packed output is what other readers take, and is named for its input", async () => {
  const output = { bytes: inChunks(text), extension: "json" };
  const namesFor = async (name) =>
    Object.keys(unzipSync(await buffer(zip({ job: { id: "7" }, source: { name } }, output).bytes)));
  expect(await Promise.all([undefined, "orders.csv.gz", "../x.csv"].map(namesFor))).toEqual([
    ["7.json"],
    ["orders.json"],
    ["_._x.json"],
  ]);
  expect(gunzipSync(await buffer(gzip(output).bytes))).toEqual(text);
});
