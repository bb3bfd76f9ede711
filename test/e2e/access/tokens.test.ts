import { afterAll, expect, test } from "vitest";
import { connect, eventually } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import { millrace } from "../../support/runtime.ts";
import { listen, newToken, visitor } from "../../support/visitor.ts";
import { files, gatedJob, refusal } from "../api/trial.ts";

const node = await shareNode(afterAll, { files });
const cli = (...args) => millrace(args, { cwd: node.folder });

test("a token is shown once, and neither it nor a session is in the database or the log", async () => {
  const { token, id, get } = await newToken(node, "admin", { name: "kept-hashed" });
  expect(await get("/me")).toMatchObject({ id: `token:${id}`, name: "kept-hashed", role: "admin" });
  const browsers = [visitor(node.url), visitor(node.url)];
  await browsers[0].signInWith(token);
  await browsers[1].signInWith(node.token);
  const rotated = (await node.post(`/tokens/${id}/rotate`)).token;

  const { stdout: dump } = await cli("dump");
  expect(dump).toContain("kept-hashed");
  const everything = dump + node.printed.stdout + JSON.stringify([await node.get("/tokens"), await node.get("/audit")]);
  const secrets = [token, rotated, node.token, ...browsers.flatMap(({ cookies }) => [...cookies.values()])];
  expect(secrets).toHaveLength(5);
  for (const secret of secrets) expect(everything).not.toContain(secret.slice(-20));
  expect((await node.get("/audit?action=streamDump")).items).toMatchObject([{ by: { name: "admin-token" } }]);
});

test("revoking a token ends its calls, its sessions, its event stream and its wait for a job", async () => {
  const token = await newToken(node, "operator");
  const browser = visitor(node.url);
  await browser.signInWith(token.token);
  expect(await browser.role()).toBe("operator");
  const job = await gatedJob(node);
  const waiting = token.request("GET", `/jobs/${job.id}?wait=50s`);
  const stream = await listen(node.url, { authorization: `Bearer ${token.token}` });

  await node.request("DELETE", `/tokens/${token.id}`);
  refusal(await token.request("GET", "/me"), 401);
  expect(await browser.role()).toBe(401);
  expect(await stream.ended).toBe("closed");
  job.open();
  refusal(await waiting, 401);
});

test("a token that expires takes its sessions with it, and says when it expired", async () => {
  const token = await newToken(node, "viewer", { expiresIn: "4s" });
  const browser = visitor(node.url);
  expect((await browser.signInWith(token.token)).status).toBe(200);
  await eventually(async () => expect(await browser.role()).toBe(401));
  expect(refusal(await token.request("GET", "/me"), 401)).toContain(`expired at ${token.expiresAt}`);
});

test("a rotated token keeps its jobs and keys, and its old value and sessions end", async () => {
  const old = await newToken(node, "trigger", { activities: ["core.echo"] });
  const browser = visitor(node.url);
  await browser.signInWith(old.token);
  const id = await old.enqueue("core.echo", 1, { idempotencyKey: "once" });
  const fresh = connect(node.url, (await node.post(`/tokens/${old.id}/rotate`)).token);
  refusal(await old.request("GET", "/me"), 401);
  expect(await browser.role()).toBe(401);
  expect(await fresh.enqueue("core.echo", 1, { idempotencyKey: "once" })).toBe(id);
});

test.each([
  [{ role: "root" }, "role"],
  [{ name: "two\nlines" }, "name"],
  [{ activities: ["core.echo"] }, "activities"],
  [{ role: "trigger", activities: ["core.ech"] }, "activities.0"],
  [{ expiresAt: "2001-01-01T00:00:00Z" }, "expiresAt"],
])("a token with %j is refused", async (fields, field) => {
  refusal(await node.request("POST", "/tokens", { name: "a", role: "viewer", ...fields }), 422, field);
});

test("the command line makes, lists, rotates and revokes a token, and shows the audit of it", async () => {
  const made = await cli(
    "tokens",
    "create",
    "webshop",
    "--role",
    "trigger",
    "--activities",
    "core.echo,trial.*",
    "--expires-in",
    "90d",
  );
  const me = await connect(node.url, made.stdout.trim()).get("/me");
  expect(me).toMatchObject({ name: "webshop", activities: ["core.echo", "trial.*"] });
  const id = me.id.split(":")[1];
  expect((await cli("tokens")).stdout).toMatch(
    new RegExp(`^${id} +webshop +trigger +core.echo,trial.\\* +- +\\S+Z +\\S+Z$`, "m"),
  );

  const token = (await cli("tokens", "rotate", id)).stdout.trim();
  expect(await cli("tokens", "--url", node.url, "--token", token)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("needs the role admin"),
  });
  expect((await cli("tokens", "revoke", id)).stdout).toBe(`Revoked token ${id}.\n`);
  const { stdout } = await cli("audit", "--target", `/tokens/${id}`);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => line.split(/ +/)[3]),
  ).toEqual(["ACTION", "revokeToken", "rotateToken", "createToken"]);
});
