import { afterAll, beforeEach, expect, test } from "vitest";
import { runCycle, statusOf } from "../e2e/services/project.ts";
import { eventually } from "../support/client.ts";
import { shareNode, startNode } from "../support/node.ts";
import { startSlapd } from "./servers/slapd.ts";
import { tripwire } from "./tripwire.ts";

const slapd = await startSlapd();
afterAll(slapd.remove);
const files = {
  "definitions/ldap.yaml": `
kind: context
name: directory
spec: {plugins: [ldap], hosts: [127.0.0.1, "::1", localhost]}
---
kind: queue
name: once
spec: {retry: {attempts: 1}, context: directory}`,
};
const shared = await shareNode(afterAll, { files });

const allUsers = async (node = shared) => (await node.get("/users?limit=1000")).items;
const standings = async (node = shared) =>
  Object.fromEntries((await allUsers(node)).map(({ name, role, disabled }) => [name, disabled ? "disabled" : role]));
beforeEach(async () => {
  for (const { name } of await allUsers()) await shared.request("DELETE", `/users/${name}`);
});

/** A branch with these people, and a group for each role. */
async function company(groups, node = shared) {
  const baseDn = await slapd.newBranch();
  const [dnOf, groupOf] = [(name) => `uid=${name},${baseDn}`, (role) => `cn=${role},${baseDn}`];
  const hire = (...names) =>
    slapd.add(
      Object.fromEntries(
        names.map((name) => [
          dnOf(name),
          { objectClass: "inetOrgPerson", cn: name, sn: name, employeeNumber: `n-${name}` },
        ]),
      ),
    );
  await hire(...new Set(Object.values(groups).flat()));
  for (const [role, names] of Object.entries(groups))
    await slapd.add({ [groupOf(role)]: { objectClass: "groupOfNames", member: names.map(dnOf) } });
  const roles = Object.keys(groups).map((role) => ({ group: groupOf(role), role }));
  const input = {
    url: slapd.url,
    ...slapd.login,
    baseDn,
    roles,
    pageSize: 7,
    api: { url: node.url, token: node.token },
  };
  return {
    input,
    dnOf,
    groupOf,
    hire,
    staff: (role, ...names) => slapd.set(groupOf(role), "member", names.map(dnOf)),
    sync: (more = {}) => node.run("ldap.sync", { ...input, ...more }, { queue: "once" }),
  };
}

const crowd = Array.from({ length: 40 }, (_, at) => `person${at}`);
const failure = async (job) => (await job).error?.message;

test("the offered service makes users of all the pages, each with the role of the first group that fits", async () => {
  const { input } = await company({ admin: ["Ada"], operator: ["Ada", "otto"], viewer: crowd });
  expect(await statusOf(shared, "ldap.sync")).toMatchObject({ state: "disabled" });
  const identity = { issuer: "https://id.shop.test", attribute: "employeenumber" };
  await shared.put("/services/ldap.sync", { context: "directory", input: { ...input, identity }, enabled: true });
  await eventually(async () => expect((await statusOf(shared, "ldap.sync")).lastSuccess).not.toBeNull());

  expect(await standings()).toEqual({
    ada: "admin",
    otto: "operator",
    ...Object.fromEntries(crowd.map((name) => [name, "viewer"])),
  });
  expect(await shared.get("/users/otto")).toMatchObject({
    hasPassword: false,
    identity: { issuer: identity.issuer, subject: "n-otto" },
  });
  const cycle = await runCycle(shared, "ldap.sync");
  expect(cycle.output).toEqual({ created: [], changed: [], removed: [], passedOver: [] });
  const shown = JSON.stringify([cycle, await shared.get("/services/ldap.sync")]);
  expect([shown.includes(input.password), shown.includes(shared.token)]).toEqual([false, false]);
  await shared.post("/services/ldap.sync/disable");
});

test("users follow their groups: one who leaves is disabled and may return, and an admin's own disabling stays", async () => {
  const { sync, staff, dnOf } = await company({ operator: ["otto", "olga"], viewer: ["vera", "vic", "val"] });
  await sync();
  await shared.request("PATCH", "/users/val", { disabled: true });
  await staff("operator", "otto", "vera");
  await slapd.delete(dnOf("vic"));
  const changes = { changed: ["vera"], removed: expect.arrayContaining(["olga", "vic"]) };
  expect((await sync({ dryRun: true })).output).toMatchObject(changes);
  expect((await sync()).output).toMatchObject(changes);
  expect(await standings()).toEqual({
    otto: "operator",
    vera: "operator",
    olga: "disabled",
    vic: "disabled",
    val: "disabled",
  });

  await staff("viewer", "olga", "val");
  await sync({ remove: "delete" });
  expect(await standings()).toEqual({ otto: "operator", vera: "operator", olga: "viewer", val: "disabled" });
});

test("members are found by memberUid and by a filter too, and get their rule's grants", async () => {
  const { sync, hire, groupOf } = await company({ viewer: ["vera"] });
  await hire("pat", "robot");
  await slapd.add({ [groupOf("posix")]: { objectClass: "posixGroup", gidNumber: "7", memberUid: "pat" } });
  const trigger = { role: "trigger", activities: ["core.echo"], contexts: ["directory"] };
  await sync({
    roles: [
      { group: groupOf("posix"), role: "operator" },
      { filter: "(sn=rob*)", ...trigger },
    ],
  });
  expect(await allUsers()).toMatchObject([
    { name: "robot", ...trigger },
    { name: "pat", role: "operator" },
  ]);
});

test("it touches no user that it did not make: not a namesake, a replacement, or one of another sync", async () => {
  await shared.post("/users", { name: "vera", role: "operator" });
  const [ours, theirs] = [await company({ viewer: ["vera", "vic", "val"] }), await company({ viewer: ["tom"] })];
  await theirs.sync();
  expect((await ours.sync()).output.passedOver).toEqual(["vera is a user that this sync did not make"]);
  await shared.request("DELETE", "/users/vic");
  await shared.post("/users", { name: "vic", role: "operator" });
  await ours.staff("viewer", "val");
  expect((await ours.sync({ remove: "delete" })).state).toBe("succeeded");
  expect(await standings()).toEqual({ vera: "operator", vic: "operator", val: "viewer", tom: "viewer" });
});

test("a user whom the API refuses keeps no other from being made, and a token of a lesser role is named", async () => {
  const { sync, input } = await company({ viewer: ["vera", "vic"] });
  const identity = { issuer: "https://id.shop.test", attribute: "uid" };
  await shared.post("/users", { name: "other", role: null, identity: { issuer: identity.issuer, subject: "vera" } });
  expect(await failure(sync({ identity }))).toMatch(/^vera was not created: identity: belongs to another user/);
  expect(await standings()).toEqual({ other: null, vic: "viewer" });
  const { token } = await shared.post("/tokens", { name: "lesser", role: "operator" });
  expect(await failure(sync({ api: { ...input.api, token } }))).toContain("api.token: this needs the role admin");
});

test("the last admin is neither removed nor demoted, until there is another", async () => {
  const { sync, hire } = await company({ admin: ["ada", "abe"], viewer: ["vera"] });
  await sync();
  const roles = [
    { filter: "(sn=heir)", role: "admin", mayBeEmpty: true },
    { filter: "(|(uid=vera)(uid=ada))", role: "viewer" },
  ];
  expect((await sync({ roles })).output.passedOver).toEqual([expect.stringContaining("is the last admin")]);
  expect(Object.values(await standings()).filter((role) => role === "admin")).toHaveLength(1);
  await hire("heir");
  await sync({ roles });
  expect(await standings()).toEqual({ heir: "admin", ada: "viewer", abe: "disabled", vera: "viewer" });
});

test("an answer that is empty, cut short or refused removes nobody", async () => {
  const { sync, staff, input, groupOf } = await company({ operator: ["otto"], viewer: crowd });
  await sync();
  const before = await standings();
  expect(await failure(sync({ filter: "(objectClass=device)" }))).toContain("nobody below");
  expect(await failure(sync({ bindDn: slapd.rationed }))).toContain("SizeLimitExceeded");
  expect(await failure(sync({ password: "not the one" }))).toContain("refuses the password");
  expect(await failure(sync({ roles: [{ group: groupOf("gone"), role: "viewer" }] }))).toContain("NoSuchObject");
  await staff("operator", "nobody");
  expect(await failure(sync())).toContain("no operator was removed");

  await staff("operator", "otto");
  await staff("viewer", "person0");
  const ref = "ldap://127.0.0.1:1/ou=far";
  await slapd.add({ [`ou=far,${input.baseDn}`]: { objectClass: ["referral", "extensibleObject"], ref } });
  expect(await failure(sync())).toContain("ignoreReferrals");
  expect(await standings()).toEqual(before);
  expect((await sync({ ignoreReferrals: true })).output.removed).toHaveLength(39);
});

test("a directory that dies between two pages changes nobody, and the next cycle catches up", async () => {
  const { sync, staff } = await company({ viewer: crowd });
  await sync();
  const before = await standings();
  await staff("viewer", ...crowd.slice(1));
  const { port, tripped } = await tripwire(slapd, 1500);
  expect(await failure(sync({ url: `ldap://127.0.0.1:${port}` }))).toMatch(/failed to search .* no user was changed/);
  await tripped;
  expect(await failure(sync())).toContain("ECONNREFUSED");
  expect(await standings()).toEqual(before);
  await slapd.start();
  expect((await sync()).output).toMatchObject({ created: [], removed: ["person0"] });
});

test.for(["node", "deno"])("on %s, ldaps and StartTLS check the certificate's authority and name", async (on) => {
  const node = on === "node" ? shared : await startNode({ on, files });
  const { sync } = await company({ viewer: ["vera"] }, node);
  const { ca } = slapd;
  for (const [scheme, port] of [
    ["ldaps", slapd.tlsPort],
    ["ldap", slapd.port],
  ]) {
    const via = (host, more) => failure(sync({ url: `${scheme}://${host}:${port}`, starttls: true, ...more }));
    expect(await via("localhost", {})).toMatch(/certificate|UnknownIssuer/i);
    expect(await via("127.0.0.1", { ca })).toMatch(/certificate|altnames/i);
    expect(await via("localhost", { ca })).toBeUndefined();
  }
  expect(await standings(node)).toEqual({ vera: "viewer" });
});
