import { afterAll, expect, test } from "vitest";
import { shareNode } from "../../support/node.ts";
import { millrace } from "../../support/runtime.ts";
import { listen, newUser, PASSWORD, visitor } from "../../support/visitor.ts";
import { refusal } from "../api/trial.ts";

const node = await shareNode(afterAll);
const ANOTHER = "another long password";
const auditOf = async (name) => (await node.get(`/audit?target=/users/${name}`)).items.toReversed();

async function signedIn(name) {
  const browser = visitor(node.url);
  expect((await browser.signIn(name)).status).toBe(200);
  return browser;
}

test("a name is taken in any letter case, and a password however its accents are composed", async () => {
  await node.post("/users", {
    name: "Ops@Example.com",
    role: "viewer",
    password: "crème brûlée à deux".normalize("NFC"),
  });
  const answer = await visitor(node.url).signIn("OPS@example.com", "crème brûlée à deux".normalize("NFD"));
  expect(answer.body).toMatchObject({ name: "ops@example.com", role: "viewer", hasPassword: true });
  refusal(await node.request("POST", "/users", { name: "ops@example.COM", role: "admin" }), 409, "name");
});

test.each([
  [{ password: "short" }, "password"],
  [{ name: "two words" }, "name"],
  [{ role: undefined }, "role"],
  [{ activities: ["core.echo"] }, "activities"],
  [{ contexts: ["unknown"] }, "contexts.0"],
])("a user with %j is refused", async (fields, field) => {
  refusal(await node.request("POST", "/users", { name: "a", role: "operator", ...fields }), 422, field);
});

test("two users cannot have one identity", async () => {
  const identity = { issuer: "https://id.example.com", subject: "7" };
  await node.post("/users", { name: "first", role: null, identity });
  await node.post("/users", { name: "second", role: null });
  refusal(await node.request("POST", "/users", { name: "third", role: null, identity }), 409, "identity");
  refusal(await node.request("PATCH", "/users/second", { identity }), 409, "identity");
});

test("a new role holds for an open session at once, keeps the other fields, and is audited", async () => {
  const name = await newUser(node, { role: "trigger", activities: ["core.echo"] });
  const browser = await signedIn(name);
  await node.request("PATCH", `/users/${name}`, { role: "viewer" });
  expect(await browser.role()).toBe("viewer");
  expect((await auditOf(name)).at(-1)).toMatchObject({
    action: "changeUser",
    before: { role: "trigger", activities: ["core.echo"] },
    after: { role: "viewer", activities: [], hasPassword: true },
  });
  await node.request("PATCH", `/users/${name}`, { role: null });
  expect(await browser.role()).toBe(401);
  expect(refusal(await browser.signIn(name), 403)).toContain("has no role");
});

test.each([
  ["disabling", "PATCH", { disabled: true }],
  ["a new password", "PATCH", { password: ANOTHER }],
  ["taking the password away", "PATCH", { password: null }],
  ["deletion", "DELETE", undefined],
])("%s ends a user's sessions and event streams for good", async (_what, method, body) => {
  const name = await newUser(node);
  const browser = await signedIn(name);
  const stream = await listen(node.url, { cookie: browser.cookieHeader() });
  await node.request(method, `/users/${name}`, body);
  expect(await browser.role()).toBe(401);
  expect(await stream.ended).toBe("closed");
  refusal(await visitor(node.url).signIn(name), 401);

  if (method === "DELETE") await node.post("/users", { name, role: "admin" });
  else await node.request("PATCH", `/users/${name}`, { disabled: false });
  expect(await browser.role()).toBe(401);
});

test("a sign-in that is under way while its user is disabled leaves no session", async () => {
  const name = await newUser(node);
  const browser = visitor(node.url);
  await Promise.all([
    browser.signIn(name),
    node.get("/me").then(() => node.request("PATCH", `/users/${name}`, { disabled: true })),
  ]);
  expect(await browser.role()).toBe(401);
});

test("users change their own password with the old one, which signs out their other browsers", async () => {
  const name = await newUser(node, { role: "viewer" });
  const [here, there] = [await signedIn(name), await signedIn(name)];
  refusal(
    await here.request("PUT", "/me/password", { current: "a mistyped secret", password: ANOTHER }),
    422,
    "current",
  );
  expect((await here.request("PUT", "/me/password", { current: PASSWORD, password: ANOTHER })).status).toBe(204);
  expect([await here.role(), await there.role()]).toEqual(["viewer", 401]);
  expect((await there.signIn(name, ANOTHER)).status).toBe(200);
  await there.request("POST", "/sign-out");

  expect((await auditOf(name)).map(({ action, by }) => `${action} by ${by.name}`)).toEqual([
    "createUser by admin-token",
    `signIn by ${name}`,
    `signIn by ${name}`,
    "signInFailed by not signed in",
    `changeOwnPassword by ${name}`,
    `signIn by ${name}`,
    `signOut by ${name}`,
  ]);
  refusal(await node.request("PUT", "/me/password", { current: PASSWORD, password: ANOTHER }), 409);
});

test("no password is in the database, the audit or the log, even one typed as a name", async () => {
  const name = await newUser(node);
  await node.request("PATCH", `/users/${name}`, { password: ANOTHER });
  await visitor(node.url).signIn("password-as-a-name", "a mistyped secret");
  const { stdout: dump } = await millrace(["dump"], { cwd: node.folder });
  expect(dump).toContain("scrypt$32768$8$3$");
  const shown = node.printed.stdout + JSON.stringify([await node.get("/audit?limit=1000"), await node.get("/users")]);
  expect(shown).not.toContain("scrypt");
  for (const secret of [PASSWORD, ANOTHER, "password-as-a-name", "a mistyped secret"])
    expect(dump + shown).not.toContain(secret);
});

test("a job that a signed-in user starts is audited without its input, and a program's is not", async () => {
  const name = await newUser(node);
  const browser = await signedIn(name);
  const job = { activity: "core.echo", input: "private" };
  const { id } = (await browser.request("POST", "/jobs", job)).body;
  const { ids } = (await browser.request("POST", "/jobs/batch", { jobs: [job, job] })).body;
  await node.post("/jobs", job);
  const { items } = await node.get("/audit?limit=2");
  expect(items.map(({ by, action, target, after }) => [by.name, action, target, after])).toEqual([
    [name, "enqueueJobs", "/jobs", { activities: ["core.echo"], ids }],
    [name, "enqueueJob", `/jobs/${id}`, { activity: "core.echo" }],
  ]);
});

test("the command line adds, changes, lists, disables and deletes a user, with passwords from stdin", async () => {
  const users = async (args, stdin = "") => {
    const { code, stdout, stderr } = await millrace(["users", ...args], { cwd: node.folder, stdin });
    expect(code, stderr).toBe(0);
    return stdout;
  };
  await users(["create", "night-shift", "--role", "viewer"], `${PASSWORD}\n`);
  const browser = await signedIn("night-shift");
  await users([
    "change",
    "night-shift",
    "--role",
    "trigger",
    "--activities",
    "core.*",
    "--issuer",
    "https://id.example.com",
    "--subject",
    "8",
  ]);
  await users(["password", "night-shift"], ANOTHER);
  expect((await browser.signIn("night-shift", ANOTHER)).body.role).toBe("trigger");
  await users(["disable", "night-shift"]);
  expect(await users([])).toMatch(
    /^night-shift +disabled +trigger +core\.\* +- +yes +8 at https:\/\/id\.example\.com$/m,
  );
  await users(["delete", "night-shift"]);
  refusal(await node.request("GET", "/users/night-shift"), 404);
});
