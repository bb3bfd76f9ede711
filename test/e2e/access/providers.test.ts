import { afterAll, expect, test } from "vitest";
import { CLIENT, startProvider } from "../../support/identity-provider.ts";
import { shareNode } from "../../support/node.ts";
import { visitor } from "../../support/visitor.ts";
import { refusal } from "../api/trial.ts";

const node = await shareNode(afterAll, { env: { MILLRACE_SECRET_KEY: "a key of thirty-two characters or more" } });
const callbackOf = (name) => `${node.url}/api/v1/sign-in/providers/${name}/callback`;
const provider = await startProvider([callbackOf("corp"), callbackOf("other")], afterAll);
const { issuer } = provider;
const roles = [
  { claim: "groups", value: "it", role: "admin" },
  { claim: "groups", value: "staff", role: "viewer" },
  { claim: "email", value: "duty@example.com", role: "operator" },
];
const define = (name, spec = {}) => node.put(`/providers/${name}`, { issuer, ...CLIENT, roles, ...spec });
const lastFailure = async () => (await node.get("/audit?action=signInFailed&limit=1")).items[0].after;
await define("corp", { label: "Corporate" });

/** Follows redirects as a browser does, until one leads to `goal`. */
async function follow(browser, url, goal, edit = (_url) => {}) {
  do {
    const next = new URL(url);
    edit(next);
    const answer = await fetch(next, { redirect: "manual", headers: { cookie: browser.cookieHeader() } });
    expect(answer.status, await answer.text()).toBe(303);
    browser.keepCookies(answer);
    url = new URL(answer.headers.get("location"), url).href;
  } while (!goal.test(url));
  return url;
}

const CALLBACK = /\/callback\?/;
const PAGE = /\/(#.*)?$/;

async function signIn(person, { name = "corp", goal = PAGE, edit = undefined } = {}) {
  provider.person = person;
  const browser = visitor(node.url);
  return { ...browser, at: await follow(browser, `${node.url}/api/v1/sign-in/providers/${name}`, goal, edit) };
}

test("the first rule that fits gives the role, and the user is known again by issuer and subject alone", async () => {
  const first = await signIn({ sub: "1", preferred_username: "Desk.One", groups: ["staff", "it"] });
  expect(first.at).toBe(`${node.url}/`);
  const me = (await first.request("GET", "/me")).body;
  expect(me).toMatchObject({ name: "desk.one", role: "admin", hasPassword: false });
  expect(await node.get("/users/desk.one")).toMatchObject({ role: null, identity: { issuer, subject: "1" } });

  const later = await signIn({ sub: "1", preferred_username: "renamed", groups: ["staff"] });
  expect((await later.request("GET", "/me")).body).toEqual({ ...me, role: "viewer" });
  expect((await node.get("/audit?by=desk.one")).items).toMatchObject([
    { action: "signIn", after: { provider: "corp", role: "viewer" } },
    { action: "signIn" },
    { action: "createUser" },
  ]);
});

test("someone whom no rule fits gets nothing, until an admin adds the identity that the audit shows", async () => {
  const person = { sub: "2", preferred_username: "guest", groups: ["guests"] };
  const refused = await signIn(person);
  expect([refused.at, await refused.role()]).toEqual([`${node.url}/#refused=no-access`, 401]);
  refusal(await node.request("GET", "/users/guest"), 404);
  expect(await lastFailure()).toMatchObject({ reason: "no role", issuer, subject: "2" });

  await node.post("/users", { name: "guest", role: "operator", identity: { issuer, subject: "2" } });
  const admitted = await signIn({ ...person, groups: ["it"] });
  expect(await admitted.role()).toBe("operator");
  await node.request("PATCH", "/users/guest", { disabled: true });
  expect([await admitted.role(), await (await signIn(person)).role()]).toEqual([401, 401]);
});

test("another user's name or address leads to nothing of that user's, and an unverified address to no role", async () => {
  const boss = await node.post("/users", { name: "boss@example.com", role: "admin" });
  const namesake = await signIn({
    sub: "3",
    preferred_username: boss.name,
    email: boss.name,
    email_verified: true,
    groups: ["staff"],
  });
  expect((await namesake.request("GET", "/me")).body).toMatchObject({
    role: "viewer",
    name: expect.stringMatching(/^boss@example.com-/),
  });
  const duty = { sub: "4", email: "duty@example.com" };
  expect(await (await signIn({ ...duty, email_verified: false })).role()).toBe(401);
  expect(await (await signIn({ ...duty, email_verified: true })).role()).toBe("operator");
});

test("open sessions follow a change of the rules, and end with the provider", async () => {
  await define("other", { clientAuth: "post" });
  const browser = await signIn({ sub: "5", groups: ["it", "staff"] }, { name: "other" });
  expect(await browser.role()).toBe("admin");
  await define("other", { roles: roles.slice(1) });
  expect(await browser.role()).toBe("viewer");
  await node.request("DELETE", "/providers/other");
  expect(await browser.role()).toBe(401);
});

test("an answer counts only in the browser that asked for it, and only once", async () => {
  const person = { sub: "6", groups: ["it"] };
  const [own, other] = [await signIn(person, { goal: CALLBACK }), await signIn(person, { goal: CALLBACK })];
  const failed = `${node.url}/#refused=failed`;
  expect(await follow(visitor(node.url), own.at, PAGE)).toBe(failed);
  expect(await follow(other, own.at, PAGE)).toBe(failed);
  expect((await lastFailure()).reason).toContain("state");

  const stolenCode = new URL(other.at);
  stolenCode.searchParams.set("code", new URL((await signIn(person, { goal: CALLBACK })).at).searchParams.get("code"));
  expect(await follow(other, stolenCode.href, PAGE)).toBe(failed);
  expect([(await lastFailure()).reason, await other.role()]).toEqual([expect.stringContaining("invalid_grant"), 401]);

  const replay = visitor(node.url, { cookies: new Map(own.cookies) });
  expect(await follow(own, own.at, PAGE)).toBe(`${node.url}/`);
  expect(await follow(replay, own.at, PAGE)).toBe(failed);
});

test("an ID token with another nonce is refused", async () => {
  const edit = ({ searchParams }) => searchParams.has("nonce") && searchParams.set("nonce", "another");
  expect(await (await signIn({ sub: "7", groups: ["it"] }, { edit })).role()).toBe(401);
  expect((await lastFailure()).reason).toContain("nonce");
});

test("a wrong secret or issuer leads back to the page, and the audit has the cause", async () => {
  for (const [spec, cause] of [
    [{ clientSecret: "outdated" }, /invalid_client|challenge/],
    [{ issuer: `${issuer}/missing` }, /status code/],
  ]) {
    await define("other", spec);
    expect((await signIn({ sub: "8", groups: ["it"] }, { name: "other" })).at).toBe(`${node.url}/#refused=failed`);
    expect((await lastFailure()).reason).toMatch(cause);
  }
  await node.request("DELETE", "/providers/other");
});

test("strangers see only a provider's label, and nobody sees its secret", async () => {
  expect((await visitor(node.url).request("GET", "/sign-in")).body).toEqual({
    signedIn: false,
    providers: [{ name: "corp", label: "Corporate" }],
  });
  expect((await node.get("/providers/corp")).spec.clientSecret).toEqual({ secret: expect.any(String) });
  const shown = JSON.stringify([await node.get("/definitions"), await node.get("/audit?limit=1000")]);
  expect(shown + node.printed.stdout).not.toContain("known-to-the-provider");
});

test.each([
  [{ issuer: "http://id.example.com" }, "issuer"],
  [{ issuer: "https://id.example.com/.well-known/openid-configuration" }, "issuer"],
  [{ roles: [{ claim: "groups", value: "a", role: "trigger", activities: ["core.ech"] }] }, "roles.0.activities.0"],
])("a provider with %j is refused", async (spec, field) => {
  refusal(await node.request("PUT", "/providers/faulty", { issuer, ...CLIENT, ...spec }), 422, field);
});
