import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { download, feed, newProfile } from "../../support/hooks.ts";
import { shareNode } from "../../support/node.ts";
import { millrace } from "../../support/runtime.ts";
import { allPages, refusal } from "../api/trial.ts";
import { converting, csv, ORDERS } from "./project.ts";

const node = await shareNode(afterAll);
const receive = { channel: "http" };
const indexed = { backup: { index: true } };
const aborting = { parse: csv, map: { expression: "$abort('no')" } };
const search = async (q, more = "") => (await node.get(`/backups?q=${encodeURIComponent(q)}${more}`)).items;
const finds = (q, ids, more = "") =>
  eventually(async () => expect((await search(q, more)).map(({ jobId }) => jobId)).toEqual(ids));
const cli = (...args) => millrace(args, { env: { MILLRACE_URL: node.url, MILLRACE_TOKEN: node.token } });

test("a restart is a new, linked job on the current version, or on the original if asked", async () => {
  const name = await newProfile(node, aborting);
  const { id } = await feed(node, name, ORDERS);
  expect((await node.get(`/profiles/${name}`)).status.broken).toBe(1);
  await node.put(`/profiles/${name}`, { receive, ...converting });
  const answer = await node.request("POST", `/jobs/${id}/restart`);
  expect(answer.status).toBe(202);
  expect(await node.reach(answer.body.id, "succeeded")).toMatchObject({
    parentId: id,
    input: { restartOf: id, version: 2 },
  });
  expect(await node.get(`/jobs/${id}/profile`)).toMatchObject({ state: "broken", restartedBy: answer.body.id });
  expect((await node.get(`/profiles/${name}`)).status.broken).toBe(0);

  await node.request("DELETE", `/profiles/${name}`);
  refusal(await node.request("POST", `/jobs/${id}/restart`), 409);
  await node.reach((await node.post(`/jobs/${id}/restart`, { version: "original" })).id, "broken");
  await node.request("DELETE", `/jobs/${id}`);
  expect((await download(node, answer.body.id)).text).toBe(ORDERS);
  refusal(await download(node, (await node.run("core.echo")).id), 404);
});

test("no retry, single or in bulk, runs a job that has been restarted", async () => {
  await node.put("/queues/restarting", {});
  const queue = "restarting";
  const name = await newProfile(node, { ...aborting, queue });
  const [broken, cancelled, other] = await Promise.all([1, 2, 3].map(() => feed(node, name, ORDERS)));
  await node.put(`/profiles/${name}`, { receive, queue });
  const { id } = await node.post(`/jobs/${broken.id}/restart`);
  await node.post(`/jobs/${cancelled.id}/restart`, { cancelBroken: true });

  expect(refusal(await node.request("POST", `/jobs/${broken.id}/retry`), 409)).toContain(`job ${id} has taken`);
  expect((await node.get(`/jobs/${broken.id}/why`)).message).toContain(`job ${id} has taken its place`);
  expect((await node.get(`/jobs/${cancelled.id}/why`)).message).toMatch(/cancelled .* has taken its place/);
  expect(await node.post("/jobs/retry", { queue, state: "cancelled" })).toMatchObject({ count: 0 });
  expect(await node.post("/jobs/retry", { queue, state: "broken" })).toMatchObject({ count: 1 });
  expect(await node.get(`/jobs/${other.id}?wait=50s`)).toMatchObject({ attempts: 2 });
  expect(await node.get(`/jobs/${broken.id}`)).toMatchObject({ state: "broken", attempts: 1 });
  expect((await download(node, broken.id)).text).toBe(ORDERS);
});

test("a second restart of a job takes the place of its first, and a restart of that one the place of the second", async () => {
  const name = await newProfile(node, aborting);
  const restart = async ({ id }) => node.reach((await node.post(`/jobs/${id}/restart`)).id, "broken");
  const original = await feed(node, name, ORDERS);
  const [first, second] = [await restart(original), await restart(original)];
  refusal(await node.request("POST", `/jobs/${first.id}/retry`), 409);
  const third = await restart(first);
  expect(refusal(await node.request("POST", `/jobs/${second.id}/retry`), 409)).toContain(`job ${third.id} has taken`);
  expect(await node.post("/jobs/restart", { profile: name })).toMatchObject({ count: 1 });
});

test("a bulk restart of a job and its broken replay makes one job", async () => {
  const name = await newProfile(node, { ...aborting, onRecordError: "reject" });
  const { id } = await feed(node, name, ORDERS);
  await node.put(`/profiles/${name}`, { receive, ...aborting });
  const replay = await node.reach((await node.post(`/jobs/${id}/replay`)).id, "broken");
  const { confirm } = await node.post("/jobs/restart", { profile: name });
  expect(await node.post("/jobs/restart", { profile: name, confirm })).toEqual({ count: 1 });
  refusal(await node.request("POST", `/jobs/${replay.id}/retry`), 409);
});

test("rejected records are not replayed once another job has taken them", async () => {
  const name = await newProfile(node, { ...aborting, onRecordError: "reject" });
  const [restarted, replayed] = [await feed(node, name, ORDERS), await feed(node, name, ORDERS)];
  const replay = ({ id }) => node.request("POST", `/jobs/${id}/replay`);
  await node.post(`/jobs/${restarted.id}/restart`);
  expect(refusal(await replay(restarted), 409)).toContain("has been restarted");

  await node.put(`/profiles/${name}`, { receive, ...aborting });
  const first = await node.reach((await replay(replayed)).body.id, "broken");
  await node.post(`/jobs/${first.id}/cancel`);
  const second = await node.reach((await replay(replayed)).body.id, "broken");
  refusal(await node.request("POST", `/jobs/${first.id}/retry`), 409);
  await node.post(`/jobs/${second.id}/restart`, { cancelBroken: true });
  expect(refusal(await replay(replayed), 409)).toContain(`has been replayed by job ${second.id}`);
});

test("with 0 days a backup goes as its job succeeds, but stays after an error, also after a successful restart", async () => {
  const backup = { days: 0, index: true };
  const name = await newProfile(node, { ...aborting, backup });
  const broken = await feed(node, name, "a\nfleeting");
  await node.put(`/profiles/${name}`, { receive, backup });
  const [done, restart] = [await feed(node, name, "a\nfleeting"), await node.post(`/jobs/${broken.id}/restart`)];
  await node.reach(restart.id, "succeeded");
  refusal(await download(node, done.id), 404);
  refusal(await node.request("POST", `/jobs/${done.id}/restart`), 404);
  expect((await download(node, broken.id)).status).toBe(200);
  await finds("fleeting", [restart.id, broken.id]);
});

test("a search finds any part of a backup in any case, with the place of the hit, until the backup is deleted", async () => {
  const [name, other] = [await newProfile(node, indexed), await newProfile(node, { ...aborting, ...indexed })];
  await feed(node, await newProfile(node), "Größe_100% unindexed");
  const first = await feed(node, name, 'x\0\xff "Größe_100%" OR y');
  const second = await feed(node, other, `a\n${"filler ".repeat(60_000)}GRÖßE_100%`);
  await finds("öße_100%", [second.id, first.id]);
  for (const { snippet, hit } of await search("öße_100%"))
    expect(snippet.slice(hit.start, hit.end).toLowerCase()).toBe("öße_100%");
  await finds('%" or', [first.id]);
  await finds("öße_1_0", []);
  await finds("filler", [second.id]);
  await finds("größe", [first.id], `&profile=${name}&state=`);
  await finds("größe", [second.id], "&state=broken");
  await finds("größe", [second.id], `&from=${second.createdAt}`);
  await finds("größe", [first.id], `&to=${second.createdAt}`);
  expect((await allPages(node, "/backups?q=_100&limit=1")).map(({ profile }) => profile)).toEqual([other, name]);
  refusal(await node.request("GET", "/backups?q=ab"), 422, "q");

  for (const { id } of [first, second]) await node.request("DELETE", `/jobs/${id}`);
  expect(await search("größe")).toEqual([]);
});

test("a backup is searched in the encoding that its sender or its format declares", async () => {
  const name = await newProfile(node, { parse: { format: "xml" }, ...indexed });
  const declared = await feed(
    node,
    name,
    Buffer.from('<?xml version="1.0" encoding="ISO-8859-1"?><a>Mühlbach</a>', "latin1"),
  );
  const headers = { "content-type": "text/xml; charset=utf-16le" };
  const named = await feed(node, name, Buffer.from("<a>MÜHLBACH</a>", "utf16le"), { headers });
  await finds("mühlbach", [named.id, declared.id]);
});

test("a profile that is given an index has its earlier backups taken in, and a rebuild keeps them", async () => {
  const name = await newProfile(node);
  const { id } = await feed(node, name, "latecomer");
  await node.put(`/profiles/${name}`, { receive, ...indexed });
  await finds("latecomer", [id]);
  expect((await cli("backups", "reindex")).code).toBe(0);
  await finds("latecomer", [id]);
});

test("the commands say what a search has left out, and that a retry keeps to its version", async () => {
  const name = await newProfile(node, aborting);
  const { id } = await feed(node, name, "a\nunsought");
  expect((await cli("backups", "search", "unsought", "--profile", name)).stderr).toContain(`the profiles ${name}.`);
  await node.put(`/profiles/${name}`, { receive });
  const retried = await cli("jobs", "retry", id, "--wait");
  expect(retried).toMatchObject({ code: 1, stderr: expect.stringContaining(`version 2: millrace jobs restart ${id}`) });
  const restarted = await cli("jobs", "restart", id, "--wait");
  expect(JSON.parse(restarted.stdout).phase).toBe("done");
  expect(restarted.stderr).toContain(`millrace jobs cancel ${id}`);
  const { stdout } = await cli("jobs", "--all");
  expect([stdout.includes(`system.profile (${name})`), stdout.includes("system.fulltext")]).toEqual([true, false]);
});

test("a bulk restart shows the count first, and restarts each input once", async () => {
  const name = await newProfile(node, { ...aborting, ...indexed });
  const ids = [];
  for (const text of ["a\nbulky", "a\nbulky", "a\nslim", "a\nslim"]) ids.unshift((await feed(node, name, text)).id);
  await node.put(`/profiles/${name}`, { receive, ...indexed });
  await finds("bulky", ids.slice(2));
  refusal(await node.request("POST", "/jobs/restart", {}), 422);

  const { count, confirm } = await node.post("/jobs/restart", { q: "bulky" });
  expect([count, (await node.get(`/backups?profile=${name}`)).items.length]).toEqual([2, 4]);
  expect(await node.post("/jobs/restart", { q: "bulky", confirm })).toEqual({ count: 2 });
  expect(await node.post("/jobs/restart", { q: "bulky", confirm })).toEqual({ count: 0 });

  const change = await node.post("/deferred", {
    action: "restart",
    filter: { profile: name, state: "broken", cancelBroken: true },
  });
  await eventually(async () =>
    expect(await node.get(`/deferred/${change.id}`)).toMatchObject({ state: "succeeded", done: 2 }),
  );
  await eventually(async () =>
    expect((await node.get(`/backups?profile=${name}&state=succeeded`)).items).toHaveLength(4),
  );
  const states = await Promise.all(ids.map(async (id) => (await node.get(`/jobs/${id}`)).state));
  expect(states).toEqual(["cancelled", "cancelled", "broken", "broken"]);
});

test("the command line tries, compares and restores a profile, and finds, saves and restarts its backups", async () => {
  const name = await newProfile(node, { ...converting, ...indexed });
  const [sample, saved] = ["sample.csv", "saved.csv"].map((file) => join(node.folder, file));
  writeFileSync(sample, ORDERS);
  expect(JSON.parse((await cli("profiles", "try", name, sample)).stdout)[0]).toEqual({ id: "00123", total: 3 });

  await node.put(`/profiles/${name}`, { receive, parse: csv, map: { fields: { id: "Qty" } }, ...indexed });
  expect((await cli("profiles", "compare", name)).stdout).toBe(
    '- map.fields.id: "OrderNo"\n+ map.fields.id: "Qty"\n- map.fields.total: "=$number(Qty) * $number(Price)"\n',
  );
  expect((await cli("profiles", "restore", name, "1")).stdout).toContain("at version 3");

  const { id } = await feed(node, name, `${ORDERS}\x1b[2Jneedle,1,1`);
  await finds("needle", [id]);
  expect((await cli("backups", "search", "NEEDLE")).stdout).toContain("\\u001b[2Jneedle");
  await cli("backups", "get", id, saved);
  expect(readFileSync(saved, "utf8")).toBe(`${ORDERS}\x1b[2Jneedle,1,1`);
  expect(await cli("jobs", "restart", "--profile", name)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Restart 1 job?"),
  });
  expect((await cli("jobs", "restart", "--search", "needle", "--yes")).stdout).toBe("Restarted 1 job.\n");
});
