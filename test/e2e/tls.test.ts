import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { afterAll, expect, test } from "vitest";
import { makeAuthority } from "../support/certificate.ts";
import { eventually } from "../support/client.ts";
import { secureRequest } from "../support/https.ts";
import { startNode } from "../support/node.ts";
import { makeProject } from "../support/project.ts";
import { millrace } from "../support/runtime.ts";
import { open } from "./limits/capped.ts";

const keys = makeProject({}, afterAll);
const authority = makeAuthority(keys);
const first = authority.issue("first");
const second = authority.issue("second");
const flags = ({ cert, key }) => ["--tls-cert", cert, "--tls-key", key];

test("a node with a certificate serves HTTPS alone, with HSTS, to clients that trust it", async () => {
  const node = await startNode({ args: flags(first) });
  expect(readFileSync(join(node.folder, "data/url"), "utf8")).toMatch(/^https:\/\/127.0.0.1:\d+\n$/);
  const headers = { authorization: `Bearer ${node.token}` };
  const body = JSON.stringify({ activity: "core.echo", input: "x".repeat(2 ** 20) });
  const ran = await secureRequest(authority, `${node.url}/api/v1/jobs?wait=50s`, { method: "POST", headers, body });
  expect((await json(ran)).output).toHaveLength(2 ** 20);
  for (const path of ["/", "/healthz", "/api/v1/events", "/api/v1/none"]) {
    const answer = await secureRequest(authority, node.url + path, { headers });
    expect(answer.destroy().headers["strict-transport-security"], path).toBe("max-age=31536000");
  }
  await expect(fetch(`${node.url.replace("https", "http")}/healthz`)).rejects.toThrow();

  const env = { MILLRACE_URL: node.url, MILLRACE_TOKEN: node.token };
  const doubting = await millrace(["jobs"], { env });
  expect(doubting).toMatchObject({ code: 1, stderr: expect.stringMatching(/not trusted.*(CA_CERTS|DENO_CERT)/s) });
  const trusting = { ...env, NODE_EXTRA_CA_CERTS: authority.file, DENO_CERT: authority.file };
  expect((await millrace(["jobs"], { env: trusting })).stdout).toContain("core.echo");
  expect((await node.stop()).code).toBe(0);
});

test("in the project's folder, commands trust the node's own certificate whatever it names, and no other", async () => {
  const node = await startNode({ args: flags(authority.issue("public", "DNS:millrace.test")) });
  const run = (...args) => millrace(args, { cwd: node.folder });
  expect(await run("run", "core.echo", '"héllo"')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("héllo"),
  });
  expect((await run("dump", "-")).stdout).toContain('{"end":true');
  expect((await run("jobs", "remove", "1")).code).toBe(0);

  writeFileSync(join(node.folder, "data/tls-fingerprint"), "00:11\n");
  expect(await run("jobs")).toMatchObject({ code: 1, stderr: expect.stringContaining("data/tls-fingerprint") });
});

test("SIGHUP takes up a new certificate without ending connections, and keeps the old one if the files are wrong", async () => {
  const live = authority.issue("live");
  const node = await startNode({ args: flags(live) });
  const headers = { authorization: `Bearer ${node.token}` };
  let events = "";
  const stream = await secureRequest(authority, `${node.url}/api/v1/events`, { headers });
  stream.on("data", (text) => (events += text)).on("error", () => {});
  const served = async () => {
    const answer = await secureRequest(authority, `${node.url}/api/v1/events`, { headers });
    const { subject } = answer.socket.getPeerCertificate();
    answer.destroy();
    return subject.CN;
  };

  copyFileSync(second.cert, live.cert);
  process.kill(node.pid, "SIGHUP");
  await eventually(() => expect(node.printed.stdout).toMatch(/stays as it was.*is not the key/));
  expect(await served()).toBe("live");

  copyFileSync(second.key, live.key);
  process.kill(node.pid, "SIGHUP");
  await eventually(async () => expect(await served()).toBe("second"));
  expect((await millrace(["run", "core.echo"], { cwd: node.folder })).code).toBe(0);
  await eventually(() => expect(events).toContain("succeeded"));
});

test("job.path does not open the key, even in the project's folder", async () => {
  const folder = makeProject({
    "site.key": readFileSync(first.key),
    "plugins/a.ts": `export default { name: "a", activities: { find: { run: (path, job) => job.path(path) } } };`,
  });
  await startNode({ folder, args: flags({ ...first, key: join(folder, "site.key") }) });
  const find = async (path) => (await millrace(["run", "a.find", JSON.stringify(path)], { cwd: folder })).code;
  expect([await find("site.key"), await find("other.key")]).toEqual([1, 0]);
});

test("a client that never begins its handshake is cut off", async () => {
  const node = await startNode({ args: [...flags(first), "--client-timeout", "1s"] });
  expect(await (await open(node)).closed).toBe("");
});

const locked = join(keys, "locked.key");
execFileSync("openssl", ["pkey", "-in", first.key, "-aes256", "-passout", "pass:test", "-out", locked]);

test.each([
  ["no key", ["--tls-cert", first.cert], "--tls-key is missing"],
  ["no certificate", ["--tls-key", first.key], "--tls-cert is missing"],
  ["a file that is not there", flags({ ...first, key: join(keys, "none") }), "none cannot be read (ENOENT)"],
  ["the files swapped", flags({ cert: first.key, key: first.cert }), "does not hold a certificate"],
  ["another's key", flags({ ...first, key: second.key }), "is not the key of"],
  ["a key with a passphrase", flags({ ...first, key: locked }), "without a passphrase"],
  ["a key in place of its path", flags({ ...first, key: readFileSync(first.key, "utf8") }), "is PEM text, not a path"],
  ["a proxy that is no address", ["--trust-proxy", "10.0.0.0/33"], "neither an IP address nor a range"],
])("a start with %s is refused, and says so", async (_what, args, words) => {
  const { code, stderr } = await millrace(["start", makeProject(), "--port", "0", ...args]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(words)]);
  expect(stderr).not.toContain("BEGIN");
});

test("a node warns if it listens beyond loopback without TLS, and only then", async () => {
  const warns = async (...args) => (await (await startNode({ args })).stop()).stdout.includes("without TLS");
  const everywhere = ["--host", "0.0.0.0"];
  expect([await warns(...everywhere), await warns(...everywhere, ...flags(first)), await warns()]).toEqual([
    true,
    false,
    false,
  ]);
});
