import { afterAll, expect, test } from "vitest";
import { shareNode } from "../../support/node.ts";
import { millrace } from "../../support/runtime.ts";
import { onTerminal } from "./terminal.ts";
import { env, expectNowhere, files, hashOf, newValue } from "./vault.ts";

const node = await shareNode(afterAll, { files, env });
const cli = (args, stdin = "") => millrace(["secrets", ...args], { cwd: node.folder, stdin });
const read = async (name) => (await node.run("vault.read", { name })).output;

test("a secret is stored, changed and deleted, each time for the next job, and its value is never given back", async () => {
  const values = [newValue(), `${newValue()} \0 \ud800 😀`];
  for (const value of values) {
    expect(Object.keys(await node.put("/secrets/erp", { value }))).toEqual(["name", "createdAt", "updatedAt"]);
    expect(await read("erp")).toBe(hashOf(value));
  }
  await expectNowhere(node, values[0], values[1].slice(0, 16));
  expect((await node.request("DELETE", "/secrets/erp")).status).toBe(204);
  expect((await node.run("vault.read", { name: "erp" })).error.message).toContain('there is no secret "erp"');
  for (const method of ["GET", "DELETE"]) expect((await node.request(method, "/secrets/erp")).status).toBe(404);
  const { items } = await node.get("/audit");
  expect(items.filter(({ target }) => target === "/secrets/erp").map(({ action }) => action)).toEqual([
    "deleteSecret",
    "saveSecret",
    "saveSecret",
  ]);
});

test.each([
  ["a b", { value: "hunter2" }],
  ["a", '"hunter2"'],
  ["a", { value: 2222222 }],
  ["a", { value: "" }],
  ["a", { value: "hunter2".repeat(10_000) }],
])("a name or a value that cannot be stored is refused without quoting the value: %#", async (name, body) => {
  const { status, text } = await node.request("PUT", `/secrets/${name}`, body);
  expect(status).toBe(422);
  expect(text).not.toMatch(/hunter2|2222222/);
});

test("the list comes by name, a page at a time", async () => {
  for (const name of ["z3", "z1", "z2"]) await node.put(`/secrets/${name}`, { value: newValue() });
  const first = await node.get("/secrets?limit=2&cursor=z");
  const second = await node.get(`/secrets?limit=2&cursor=${first.next}`);
  expect([...first.items, ...second.items].map(({ name }) => name)).toEqual(["z1", "z2", "z3"]);
  expect(second.next).toBe(null);
});

test("the command takes a value from stdin and never from its arguments, and lists, rotates and deletes", async () => {
  expect(await cli(["set", "piped"], "two\nlines of it\n")).toMatchObject({
    code: 0,
    stdout: "Stored secret piped.\n",
  });
  expect(await cli(["set", "piped", "hunter2"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("never taken as an argument"),
  });
  expect((await cli(["set", "piped"], Buffer.from([0xff]))).stderr).toContain("not text in UTF-8");
  expect((await cli(["rotate-key"])).stdout).toMatch(/^Secrets encrypted again: [1-9]/);
  expect(await read("piped")).toBe(hashOf("two\nlines of it"));
  expect((await cli([])).stdout).toMatch(/^piped +\d{4}-/m);
  expect((await cli(["delete", "piped"])).code).toBe(0);
  expect((await node.request("GET", "/secrets/piped")).status).toBe(404);
});

test("on a terminal the command asks for the value, and does not show it", async () => {
  const value = newValue();
  const { code, screen } = await onTerminal(["secrets", "set", "typed"], node.folder, [["Value:", value]]);
  expect([code, screen.includes(value)]).toEqual([0, false]);
  expect(await read("typed")).toBe(hashOf(value));
});
