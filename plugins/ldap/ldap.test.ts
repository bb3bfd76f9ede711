import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { normalDn, readDirectory } from "./directory.ts";
import { Ledger } from "./ledger.ts";
import { isLastAdmin, plan } from "./plan.ts";
import { withDirectory } from "./session.ts";
import { listUsers, openApi } from "./users.ts";

const job = { address: async (host) => host, signal: new AbortController().signal };
const rule = { role: "viewer", activities: [], contexts: [] };
const user = (name, more = {}) => ({
  name,
  ...rule,
  disabled: false,
  identity: null,
  made: { dn: `uid=${name}` },
  ...more,
});

test("DNs are the same whatever their case, blanks and escapes, but an escaped comma parts nothing", () => {
  expect(normalDn("CN=Nov\\C3\\A1k\\2C  Jan , OU = Staff")).toBe(normalDn("cn=Novák\\, Jan,ou=staff"));
  expect(normalDn("cn=a\\,ou=b,dc=c")).not.toBe(normalDn("cn=a,ou=b,dc=c"));
});

test("a user whose entry shows no name, or whose name two people have, is left as it is", () => {
  const people = [
    { dn: "uid=hidden" },
    { dn: "uid=twin", name: "twin", rule: { ...rule, role: "admin" } },
    { dn: "uid=twin,ou=other", name: "twin", rule },
    { dn: "cn=odd", name: "no/name", rule },
  ];
  expect(plan({ people, doubts: [] }, [user("hidden"), user("twin")], {})).toEqual({
    changes: [],
    passedOver: ["cn=odd has no name that a user can have", "twin is the name of several people"],
  });
});

test("a group that seems empty keeps those of its role from being demoted, and nobody else from being removed", () => {
  const directory = { people: [{ dn: "uid=otto", name: "otto", rule }], doubts: [{ role: "operator" }] };
  const { changes } = plan(directory, [user("otto", { role: "operator" }), user("vera")], {});
  expect(changes).toMatchObject([{ kind: "removed", name: "vera" }]);
});

test("an admin who is disabled, or cannot sign in, does not stand in for the last one", () => {
  const admin = (name, more) => user(name, { role: "admin", hasPassword: true, ...more });
  const others = [admin("off", { disabled: true }), admin("locked", { hasPassword: false }), admin("ada")];
  expect([isLastAdmin(admin("ada"), others), isLastAdmin(admin("abe"), others)]).toEqual([true, false]);
});

test("a user whose making was never noted is claimed only if it came from that request", async () => {
  const state = new Map();
  const ledger = new Ledger(state, "ours");
  await ledger.note("vera", { dn: "uid=vera", askedAt: 0 });
  const find = (at, hasPassword) => ledger.find({ name: "vera", createdAt: new Date(at).toISOString(), hasPassword });
  expect([await find(3_600_000, false), await find(50, true)]).toEqual([undefined, undefined]);
  expect(await find(50, false)).toEqual({ owner: "ours", dn: "uid=vera", createdAt: new Date(50).toISOString() });
});

test("a group that shows only a range of its members is refused, with the mend", async () => {
  const search = async (dn) => ({ searchEntries: [{ dn, "member;range=0-1499": ["uid=a"] }], searchReferences: [] });
  const input = { baseDn: "dc=x", nameAttribute: "uid", roles: [{ group: "cn=all", ...rule }] };
  await expect(readDirectory(input, search)).rejects.toThrow("(memberOf=cn=all)");
});

test("an admin's token goes to no other machine in clear", async () => {
  await expect(openApi({ api: { url: "http://192.0.2.1" } }, job)).rejects.toThrow("in clear");
});

/** A directory that binds anyone, answers searches from `pages`, and hangs up after the last. OpenLDAP sends no empty page. */
async function scripted(pages) {
  const tagged = (tag, ...parts) => {
    const content = Buffer.concat(parts.map((part) => Buffer.from(part)));
    return Buffer.concat([Buffer.from([tag, content.length]), content]);
  };
  const success = (tag) => tagged(tag, [10, 1, 0], tagged(4), tagged(4));
  const more = (cookie) =>
    tagged(
      0xa0,
      tagged(0x30, tagged(4, "1.2.840.113556.1.4.319"), tagged(4, tagged(0x30, [2, 1, 0], tagged(4, cookie)))),
    );
  const seen = { connections: 0, closed: undefined };
  const server = createServer((socket) => {
    seen.connections++;
    seen.closed = once(socket, "close");
    socket.on("data", (request) => {
      const id = request.subarray(request.indexOf(2, 2)).subarray(0, 3);
      const say = (...parts) => socket.write(tagged(0x30, id, ...parts));
      if (id[2] === 2) return say(success(0x61));
      for (const dn of pages.shift()) say(tagged(0x64, tagged(4, dn), tagged(0x30)));
      say(success(0x65), more(pages.length > 0 ? "next" : ""));
      if (pages.length === 0) socket.end();
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return {
    seen,
    input: { url: `ldap://127.0.0.1:${server.address().port}`, bindDn: "cn=r", password: "p", timeout: 30_000 },
  };
}

test("a search goes on past an empty page, and a lost connection is not opened again unbound", async () => {
  const { input, seen } = await scripted([["uid=a"], [], ["uid=b"]]);
  await withDirectory(input, job, async (search) => {
    expect(await search("dc=x", { paged: true })).toEqual({
      searchEntries: [{ dn: "uid=a" }, { dn: "uid=b" }],
      searchReferences: [],
    });
    await seen.closed;
    for (const _again of [1, 2]) await expect(search("dc=x", {})).rejects.toThrow("no user was changed");
  });
  expect(seen.connections).toBe(1);
});

test("the users of all the API's pages are known", async () => {
  const pages = { "/users": { items: [user("b")], next: "7" }, "/users?cursor=7": { items: [user("a")], next: null } };
  expect(await listUsers({ request: async (_method, path) => pages[path] })).toEqual([user("b"), user("a")]);
});
