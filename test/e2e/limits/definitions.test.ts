import { afterAll, expect, test } from "vitest";
import { refusal, times } from "../api/trial.ts";
import { cappedNode } from "./capped.ts";

const files = {
  "plugins/vault.ts": `
    import { definePlugin, secret, z } from "@millrace/sdk";
    export default definePlugin({ name: "vault", activities: { keep: { input: z.array(secret()), run() {} } } });`,
};
const node = await cappedNode(afterAll, { files });
const names = (count, length = 12) => times(count, (n) => `n${n}`.padEnd(length, "x"));
const enqueue = (input) => ["POST", "/jobs", { activity: "vault.keep", input, delay: "1d" }];

test.each([
  ["characters in a secret", 65_536, (n) => ["PUT", "/secrets/long", { value: "x".repeat(n) }]],
  ["secrets in an input", 100, (n) => enqueue(names(n))],
  ["characters of secrets in an input", 262_144, (n) => enqueue([...names(4, 60_000), "y".repeat(n - 240_000)])],
  [
    "characters in a password",
    1024,
    (n) => ["POST", "/users", { name: `u${n}`, role: "viewer", password: "x".repeat(n) }],
  ],
  ["hosts in a context", 1000, (n) => ["PUT", "/contexts/wide", { hosts: names(n) }]],
  [
    "contexts of a token",
    1000,
    (n) => ["POST", "/tokens", { name: `t${n}`, role: "operator", contexts: times(n, () => "system") }],
  ],
])("the most %s are %i", async (_what, most, request) => {
  const taken = await node.request(...request(most));
  expect(taken.status, taken.text.slice(0, 300)).toBeLessThan(300);
  expect(refusal(await node.request(...request(most + 1)), 422).replaceAll(",", "")).toContain(String(most));
});

test("a queue with more than 100 extensions is refused", async () => {
  expect(refusal(await node.request("PUT", "/queues/a", { extensions: names(101) }), 422)).toContain("100 items");
});

test("a large change is cut in the audit", async () => {
  await node.put("/contexts/large", { secrets: names(1000, 100) });
  const [{ after }] = (await node.get("/audit?target=/contexts/large")).items;
  expect([after.truncated, after.start.length]).toEqual([true, 65_536]);
});
