import { expect, test } from "vitest";
import { eventually } from "../support/client.ts";
import { makeCluster } from "./cluster.ts";

test("settings stay with their node unless replicated, and a throttled node takes work last", async ({
  onTestFinished,
}) => {
  const cluster = await makeCluster(onTestFinished);
  const [a, b] = [await cluster.start("a"), await cluster.start("b")];
  await a.put("/throttle", { simulate: true, minDelay: 5 });
  await eventually(async () => expect((await b.get("/nodes/a")).throttled).toBe(true));
  expect(await b.get("/throttle")).toMatchObject({ active: false, minDelay: 1000 });

  await eventually(async () => expect((await a.run("core.echo")).node).toBe("b"));
  const nodes = [];
  for (let count = 0; count < 10; count++) nodes.push((await a.run("core.echo")).node);
  expect(nodes.filter((name) => name === "b").length).toBeGreaterThanOrEqual(8);
  await b.post("/nodes/b/drain");
  expect((await a.run("core.echo")).node).toBe("a");

  await a.put("/throttle", { replicate: true });
  await eventually(async () => expect(await b.get("/throttle")).toMatchObject({ active: true, minDelay: 5 }));
  await b.put("/throttle", { simulate: false });
  await eventually(async () => expect((await a.get("/throttle")).active).toBe(false));
});
