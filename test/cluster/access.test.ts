import { expect, test } from "vitest";
import { eventually } from "../support/client.ts";
import { query } from "../support/database.ts";
import { expectSlowedAfter, listen, newToken, newUser, visitor } from "../support/visitor.ts";
import { makeCluster } from "./cluster.ts";

const origin = "https://millrace.example.com";

async function twoNodes(cleanUp) {
  const cluster = await makeCluster(cleanUp);
  const start = (name) => cluster.start(name, { args: ["--public-url", origin] });
  return { ...cluster, one: await start("one"), other: await start("other") };
}

test("sessions, roles and the slowing of guesses hold across nodes", async ({ onTestFinished }) => {
  const { one, other } = await twoNodes(onTestFinished);
  const name = await newUser(one);
  const here = visitor(one.url, { origin });
  await here.signIn(name);
  const there = visitor(other.url, { origin, cookies: here.cookies });
  expect(await there.role()).toBe("operator");
  await one.request("PATCH", `/users/${name}`, { role: "viewer" });
  expect(await there.role()).toBe("viewer");
  const stream = await listen(other.url, { cookie: there.cookieHeader() });
  await one.request("PATCH", `/users/${name}`, { disabled: true });
  expect([await there.role(), await stream.ended]).toEqual([401, "closed"]);

  await expectSlowedAfter(5, (index) => visitor([one, other][index % 2].url, { origin }).signIn("nobody"));
});

test("a revoked token ends on a node that knew it, even if that node misses the notice", async ({ onTestFinished }) => {
  const { one, other, databaseUrl } = await twoNodes(onTestFinished);
  const unannounced = (id) => query(databaseUrl, "delete from millrace.tokens where id = $1", [id]);
  for (const revoke of [(id) => one.request("DELETE", `/tokens/${id}`), unannounced]) {
    const { id, token } = await newToken(one, "viewer");
    const status = async () =>
      (await other.request("GET", "/me", undefined, { authorization: `Bearer ${token}` })).status;
    expect(await status()).toBe(200);
    await revoke(id);
    await eventually(async () => expect(await status()).toBe(401));
  }
});
