import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode, startNode } from "../../support/node.ts";
import { millrace } from "../../support/runtime.ts";
import { expectSlowedAfter, newUser, visitor } from "../../support/visitor.ts";
import { refusal } from "../api/trial.ts";

const node = await shareNode(afterAll, { args: ["--trust-proxy", "127.0.0.1"] });
const WRONG = "not the password";
let addresses = 0;
const stranger = (options = {}) => visitor(node.url, { from: `192.0.2.${++addresses}`, ...options });

test("a session is an HttpOnly, SameSite cookie, and a copy of it is useless after signing out", async () => {
  const browser = stranger();
  const [cookie] = (await browser.signInWith(node.token)).headers.getSetCookie();
  expect(cookie).toMatch(/^millrace-session-\d+=[\w-]{43}; Max-Age=43200; Path=\/; HttpOnly; SameSite=Strict$/);
  const copy = stranger({ cookies: new Map(browser.cookies) });
  expect(await copy.role()).toBe("admin");
  refusal(await copy.request("POST", "/sign-in/token"), 403);
  await browser.request("POST", "/sign-out");
  expect([browser.cookies.size, await copy.role()]).toEqual([0, 401]);
});

test.each([null, "null", "http://127.0.0.1:1", "https://elsewhere.example"])(
  "with the origin %j, a cookie changes nothing and nobody signs in",
  async (origin) => {
    const browser = stranger();
    await browser.signInWith(node.token);
    const foreign = stranger({ origin, cookies: browser.cookies });
    for (const [method, path] of [
      ["PUT", "/queues/forged"],
      ["POST", "/jobs"],
      ["PATCH", "/users/a"],
      ["DELETE", "/tokens/1"],
      ["POST", "/sign-out"],
    ])
      refusal(await foreign.request(method, path, {}), 403);
    refusal(await foreign.signIn("a"), 403);
    refusal(await foreign.signInWith(node.token), 403);
    refusal(await foreign.request("GET", "/dump", undefined, { "sec-fetch-site": "same-site" }), 403);
    expect((await browser.request("PUT", "/queues/honest", {})).status).toBe(200);
  },
);

test("the page may run only the node's own scripts, and cannot be framed", async () => {
  const policy = (await fetch(node.url)).headers.get("content-security-policy");
  expect(policy.split("; ")).toEqual(
    expect.arrayContaining(["default-src 'self'", "frame-ancestors 'none'", "base-uri 'none'", "object-src 'none'"]),
  );
  expect(policy).not.toMatch(/unsafe|data:|\*/);
});

test("behind https the cookie is Secure, only the public origin counts, and a session expires", async () => {
  const origin = "https://millrace.example.com";
  const proxied = await startNode({ args: ["--public-url", `${origin}/jobs/`, "--session-lifetime", "4s"] });
  const link = `${origin}/jobs/#token=${proxied.token}\n`;
  expect(proxied.printed.stderr).toContain(link);
  expect((await millrace(["sign-in"], { cwd: proxied.folder })).stdout).toBe(link);
  expect(refusal(await visitor(proxied.url).signInWith(proxied.token), 403)).toContain(`Open ${origin}/jobs`);

  const browser = visitor(proxied.url, { origin });
  expect((await browser.signInWith(proxied.token)).headers.get("set-cookie")).toMatch(
    /^__Host-millrace-session=.*; Secure/,
  );
  expect(await browser.role()).toBe("admin");
  await eventually(async () => expect(await browser.role()).toBe(401));
});

test("a session lasts through a restart, unless it came from an admin token that has been replaced", async () => {
  const origin = "http://millrace.example.com";
  const start = (MILLRACE_TOKEN, folder = "") =>
    startNode({ folder, env: { MILLRACE_TOKEN, MILLRACE_PUBLIC_URL: origin } });
  const first = await start("the-first");
  const [admin, user] = [visitor(first.url, { origin }), visitor(first.url, { origin })];
  await admin.signInWith("the-first");
  await user.signIn(await newUser(first));
  await first.stop();
  const { url } = await start("the-second", first.folder);
  expect(await Promise.all([admin, user].map(({ cookies }) => visitor(url, { cookies }).role()))).toEqual([
    401,
    "operator",
  ]);
});

test("an unknown name is answered, and slowed, as a wrong password is", async () => {
  const seen = [];
  for (const name of [await newUser(node), "nobody"]) {
    const guesser = stranger();
    const answers = await expectSlowedAfter(5, () => guesser.signIn(name, WRONG));
    seen.push(new Set(answers.map(({ text }) => text.replace(/in \d+ s/, "in a while"))));
  }
  expect(seen[1]).toEqual(seen[0]);
});

test("a guesser waits even with the right password, while the user signs in from elsewhere", async () => {
  const name = await newUser(node);
  const guesser = stranger();
  await eventually(async () =>
    expect(Number((await guesser.signIn(name, WRONG)).headers.get("retry-after"))).toBeGreaterThan(2),
  );
  refusal(await guesser.signIn(name), 429);
  expect((await stranger().signIn(name)).status).toBe(200);
  await eventually(async () => expect((await guesser.signIn(name)).status).toBe(200));
  expect((await node.get(`/audit?target=/users/${name}&action=signInFailed`)).items[0].after).toEqual({
    address: `192.0.2.${addresses - 1}`,
    reason: "wrong password",
  });
});

test("guesses at one name from many addresses are slowed, but not a browser that has signed in before", async () => {
  const name = await newUser(node);
  const known = stranger();
  await known.signIn(name);
  await known.request("POST", "/sign-out");
  const [[cookie, mark]] = known.cookies;
  const forger = () => stranger({ cookies: new Map([[cookie, `x${mark}`]]) });

  await expectSlowedAfter(15, () => stranger().signIn(name, WRONG));
  // If the forger must still wait, the wait was on while the known browser signed in.
  for (let round = 1, waiting = false; !waiting; round++) {
    expect(round).toBeLessThan(10);
    await stranger().signIn(name, WRONG);
    expect((await known.signIn(name)).status).toBe(200);
    waiting = (await forger().signIn(name)).status === 429;
  }
});

test("guesses at many names from one IPv6 network are slowed", async () => {
  await expectSlowedAfter(20, (index) => stranger({ from: `2001:db8::${index + 1}` }).signIn(`name-${index}`, WRONG));
});
