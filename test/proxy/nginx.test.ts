import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, expect, test } from "vitest";
import { lacking } from "../../scripts/programs.js";
import { testNeeds } from "../../scripts/test-needs.js";
import { makeAuthority } from "../support/certificate.ts";
import { eventually } from "../support/client.ts";
import { secureRequest } from "../support/https.ts";
import { shareNode } from "../support/node.ts";
import { freePort } from "../support/postgres-server.js";
import { makeProject } from "../support/project.ts";
import { checkout } from "../support/runtime.ts";

const folder = makeProject({}, afterAll);
// Under root, nginx's workers run as another user.
chmodSync(folder, 0o755);
const authority = makeAuthority(folder);
const { cert, key } = authority.issue("proxy");
const address = `127.0.0.1:${await freePort()}`;
const origin = `https://${address}`;
const node = await shareNode(afterAll, { args: ["--public-url", origin, "--trust-proxy", "127.0.0.1"] });

const documented = /```nginx\n(.*?)```/s
  .exec(readFileSync(join(checkout, "docs/tls.md"), "utf8"))[1]
  .replace("127.0.0.1:7410", new URL(node.url).host)
  .replace("listen 443", `listen ${address}`)
  .replace("/etc/millrace/fullchain.pem", cert)
  .replace("/etc/millrace/privkey.pem", key);
const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
writeFileSync(
  join(folder, "nginx.conf"),
  `daemon off; pid nginx.pid; events {} http { access_log off; ${temporary.join(" ")} ${documented} }`,
);
expect(lacking(testNeeds.filter(({ program }) => program === "nginx"))).toEqual([]);
const nginx = spawn("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], { stdio: "inherit" });
const ended = once(nginx, "exit");
afterAll(() => nginx.kill() && ended);

const authorization = `Bearer ${node.token}`;
const call = (path, options = {}) =>
  secureRequest(authority, origin + path, { headers: { authorization }, ...options });
await eventually(async () => expect((await call("/healthz")).resume().statusCode).toBe(200));

test("the page comes through the proxy, with HSTS", async () => {
  const page = await call("/");
  expect(page.headers["strict-transport-security"]).toBe("max-age=31536000");
  expect(await text(page)).toContain("<title>Millrace");
});

test("a body of 10 MB goes through a job and back", async () => {
  const body = JSON.stringify("x".repeat(10 * 2 ** 20 - 2));
  const answer = await call("/api/v1/activities/core.echo/jobs?wait=50s", { method: "POST", body });
  expect([answer.statusCode, JSON.parse(await text(answer)).output.length]).toEqual([200, body.length - 2]);
});

test("events come through as they happen", async () => {
  let events = "";
  const stream = (await call("/api/v1/events")).on("data", (bytes) => (events += bytes));
  await eventually(() => expect(events).toContain("event: ready"));
  const { id } = await node.run("core.echo");
  await eventually(() => expect(events).toMatch(new RegExp(`"succeeded"[^}]*"${id}"`)));
  stream.destroy();
});

test("a sign-in gets a Secure cookie, and a failed one is put down to the real client whatever it claims", async () => {
  const user = { name: "night-shift", password: "a long enough password" };
  await node.post("/users", { ...user, role: "viewer" });
  const signIn = async (password) => {
    const headers = { origin, "x-forwarded-for": "192.0.2.1" };
    const body = JSON.stringify({ ...user, password });
    return (await call("/api/v1/sign-in", { method: "POST", headers, body, localAddress: "127.0.0.9" })).resume();
  };
  expect((await signIn(user.password)).headers["set-cookie"][0]).toContain("Secure");
  expect((await signIn("not that password")).statusCode).toBe(401);
  const { items } = await node.get("/audit?action=signInFailed");
  expect(items.map(({ after }) => after.address)).toEqual(["127.0.0.9"]);
});
