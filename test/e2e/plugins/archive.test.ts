import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { unzipSync, zipSync } from "fflate";
import { afterAll, expect, test } from "vitest";
import { download, feed, hook, newProfile } from "../../support/hooks.ts";
import { shareNode } from "../../support/node.ts";
import { writeFiles } from "../../support/project.ts";
import { watch } from "../files/inbox.ts";

const node = await shareNode(afterAll, {
  files: {
    "plugins/t.ts": `
      export default {
        name: "t",
        extensions: {
          unmask: { beforeParse: (_, bytes) => ({ bytes: (async function* () { for await (const chunk of bytes) yield Uint8Array.from(chunk, (byte) => byte ^ 255); })() }) },
          peek: { async afterFormat(_, { bytes }) { for await (const _ of bytes); } },
        },
      };`,
  },
});

const at = (path) => join(node.folder, path);
const zipOf = (files) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)]))));
const unzipped = (bytes) =>
  Object.fromEntries(Object.entries(unzipSync(bytes)).map(([name, each]) => [name, String(Buffer.from(each))]));
const unpacking = (spec = {}) =>
  newProfile(node, { parse: { format: "csv" }, extensions: ["archive.unpack"], ...spec });
const resultOf = async ({ id }) => (await download(node, id, "result")).body;

test("a profile reads plain, gzipped and zipped inputs alike, and their backups stay as they came", async () => {
  const profile = await unpacking();
  const records = Array.from({ length: 20_000 }, () => ({ id: randomBytes(20).toString("hex") }));
  const csv = `id\n${records.map(({ id }) => `${id}\n`).join("")}`;
  for (const input of [Buffer.from(csv), gzipSync(csv), zipOf({ "a.csv": csv })]) {
    const job = await feed(node, profile, input);
    expect(JSON.stringify(await resultOf(job)) === JSON.stringify(records), job.error?.message).toBe(true);
    expect((await download(node, job.id)).bytes.equals(input)).toBe(true);
  }
});

test("each file of a zip is parsed by itself, and a fault names its file", async () => {
  const profile = await unpacking();
  const job = await feed(node, profile, zipOf({ "a.csv": "id,n\n1,x\n", "more/b.csv": "n;id\ny;2\n" }));
  expect(await resultOf(job)).toEqual([
    { id: "1", n: "x" },
    { id: "2", n: "y" },
  ]);
  const { error } = await feed(node, profile, zipOf({ "a.csv": "id,n\n1,x\n", "b.csv": "id,n\n1,x\n2,y,z\n" }));
  expect(error.message).toMatch(/^phase parse, file "b.csv", record 2, line 3: /);
});

test("a replay takes a rejected record from its own file, and not the one at the same line of another", async () => {
  const profile = await unpacking({ map: { fields: { n: "=$number(n)" } }, onRecordError: "reject" });
  const job = await feed(node, profile, zipOf({ "a.csv": "n\n1\n", "b.csv": "n\ntwo\n" }));
  expect((await node.get(`/jobs/${job.id}/rejected`)).items).toMatchObject([
    { line: 2, message: expect.stringMatching(/^in "b.csv": /) },
  ]);
  await node.put(`/profiles/${profile}`, {
    receive: { channel: "http" },
    parse: { format: "csv" },
    extensions: ["archive.unpack"],
  });
  const { id } = await node.post(`/jobs/${job.id}/replay`);
  expect(await resultOf(await node.reach(id, "succeeded"))).toEqual([{ n: "two" }]);
});

test("a bomb, or an archive that was cut short, breaks its job at once and delivers nothing", async () => {
  const profile = await unpacking({ parse: undefined, deliver: [{ channel: "folder", directory: "never" }] });
  for (const [input, words] of [
    [gzipSync(Buffer.alloc(20 * 2 ** 20)), "200 times its size"],
    [gzipSync(randomBytes(100_000)).subarray(0, 50_000), "the archive is damaged"],
    [zipOf({ "../x": "1" }), "leads out of its folder"],
    [zipOf({ a: "1", b: "2" }), "several files"],
  ])
    expect(await feed(node, profile, input)).toMatchObject({
      state: "broken",
      attempts: 1,
      error: { message: expect.stringContaining(words) },
    });
  expect(existsSync(at("never"))).toBe(false);
});

test("with no parse, the unpacked file is delivered under its own name, also after another extension's stream", async () => {
  const deliver = [{ channel: "folder", directory: "bare", name: "{name}" }];
  const profile = await newProfile(node, { extensions: ["t.unmask", "archive.unpack"], deliver });
  const content = randomBytes(400_000);
  await feed(
    node,
    `${profile}?name=scan.pdf.gz`,
    gzipSync(content).map((byte) => byte ^ 255),
  );
  expect(readFileSync(at("bare/scan.pdf")).equals(content)).toBe(true);
});

test("output is packed before delivery: the whole result, each record's document, or bytes that pass through", async () => {
  const packing = (extension, spec, per) =>
    newProfile(node, { ...spec, extensions: [extension], deliver: [{ channel: "folder", directory: "packed", per }] });
  const csv = { parse: { format: "csv" }, format: { format: "ndjson" } };
  const whole = await feed(node, `${await packing("archive.zip", csv)}?name=orders.csv`, "id\n1\n2\n");
  expect(unzipped(readFileSync(at(`packed/${whole.id}.zip`)))).toEqual({ "orders.ndjson": '{"id":"1"}\n{"id":"2"}\n' });
  const each = await feed(node, await packing("archive.gzip", csv, "record"), "id\n1\n2\n");
  expect(String(gunzipSync(readFileSync(at(`packed/${each.id}-2.ndjson.gz`))))).toBe('{"id":"2"}\n');
  const answer = await hook(node, `${await packing("archive.gzip", {})}?wait=50s`, "as it is");
  expect([answer.headers.get("content-type"), String(gunzipSync(answer.bytes))]).toEqual([
    "application/gzip",
    "as it is",
  ]);
});

test("a hook that uses the output up breaks the job, so that no empty one is delivered", async () => {
  const job = await feed(node, await unpacking({ extensions: ["t.peek"] }), "id\n1\n");
  expect(job.error.message).toContain("must return `bytes`");
});

test("the activities pack files and unpack them again, and a repeat changes nothing", async () => {
  const large = randomBytes(300_000).toString("hex");
  writeFiles(node.folder, { "work/a.txt": large, "work/empty.txt": "" });
  const files = ["work/a.txt", "work/empty.txt"];
  const zip = await node.run("archive.zip", { files, to: "sent/all.zip" });
  expect(unzipped(readFileSync(at("sent/all.zip")))).toEqual({ "a.txt": large, "empty.txt": "" });
  expect((await node.run("archive.zip", { files, to: "sent/all.zip" })).output).toEqual(zip.output);
  const gzip = await node.run("archive.gzip", { files, to: "sent" });

  for (const [to, { output }] of Object.entries({ "from-zip": zip, "from-gzip": gzip })) {
    expect((await node.run("archive.unpack", { ...output, to })).output.files).toMatchObject([
      { name: "a.txt", size: large.length },
      { name: "empty.txt", size: 0 },
    ]);
    expect(readFileSync(at(`${to}/a.txt`), "utf8") === large).toBe(true);
  }
});

test("a rule's files can be unpacked as they come", async () => {
  const task = { activity: "archive.unpack", input: { to: "opened" } };
  const inbox = await watch(
    node,
    "zips",
    { pattern: "(?<day>\\d+)\\.zip" },
    { task, given: { "1.zip": zipOf({ "x/y.txt": "why" }) } },
  );
  await inbox.ran("succeeded");
  expect(readFileSync(at("opened/x/y.txt"), "utf8")).toBe("why");
});

test("unpacking writes nothing if an entry would go through a link, or into the project's own code", async () => {
  writeFiles(node.folder, {
    "bad/link.zip": zipOf({ "fine.txt": "1", "door/x.txt": "2" }),
    "bad/code.zip": zipOf({ "fine.txt": "1", "plugins/x.ts": "2" }),
  });
  for (const folder of ["target", "elsewhere"]) mkdirSync(at(folder));
  symlinkSync(at("elsewhere"), at("target/door"));
  expect((await node.run("archive.unpack", { files: ["bad/link.zip"], to: "target" })).error.message).toContain(
    "through a link",
  );
  expect((await node.run("archive.unpack", { files: ["bad/code.zip"], to: "." })).error.message).toContain(
    "the project's own code",
  );
  expect([readdirSync(at("target")), readdirSync(at("elsewhere")), existsSync(at("fine.txt"))]).toEqual([
    ["door"],
    [],
    false,
  ]);
});
