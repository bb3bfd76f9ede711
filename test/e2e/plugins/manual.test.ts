import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startNode } from "../../support/node.ts";
import { checkout } from "../../support/runtime.ts";

test("the plugins in docs/plugins.md run as they are written", async () => {
  const examples = [...readFileSync(join(checkout, "docs/plugins.md"), "utf8").matchAll(/```ts\n(.*?)```/gs)];
  const node = await startNode({
    files: Object.fromEntries(examples.map(([, code], at) => [`plugins/${at}.ts`, code])),
  });
  await node.put("/plugins/journal", { config: { file: "notes.txt" } });
  await node.run("journal.note", { text: "first" });
  expect(readFileSync(join(node.folder, "notes.txt"), "utf8")).toBe("> first\n");
  await node.put("/queues/standard", { extensions: ["audit.guard"] });
  expect((await node.run("shop.invoice", { orderId: "A-1" })).output).toEqual({ number: expect.any(String) });
  expect((await node.run("core.echo", null)).error.message).toBe("vetoed by audit.guard: there is no input");
});
