import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { eventually } from "../support/client.ts";
import { filesIn } from "../support/manual.ts";
import { shareNode } from "../support/node.ts";
import { checkout } from "../support/runtime.ts";

const page = (name) => readFileSync(join(checkout, "docs", name), "utf8");

const listed = ["a-1", "lost", "../b 2"];
const downloads = [];
const box = createServer(({ url }, response) => {
  if (url === "/messages") return response.end(JSON.stringify(listed));
  const id = decodeURIComponent(url.replace("/messages/", ""));
  downloads.push(id);
  response.writeHead(id === "lost" ? 500 : 200).end(`content of ${id}`);
});
await once(box.listen(0, "127.0.0.1"), "listening");
afterAll(() => void box.close());

const files = filesIn("coming-from.md");
files["definitions/box.yaml"] = files["definitions/box.yaml"]
  .replace("https:", "http:")
  .replaceAll("box.example.com", `127.0.0.1:${box.address().port}`);
const node = await shareNode(afterAll, { files });

async function messageJobs(states) {
  return eventually(async () => {
    const { items } = await node.get("/jobs?queue=box");
    expect(Object.fromEntries(items.map(({ input, state }) => [input.id, state]))).toEqual(states);
    return items;
  });
}

test("the listing service queues one job for each item, however often it is listed, and a faulty one fails alone", async () => {
  const first = { "a-1": "succeeded", lost: "scheduled", "../b 2": "succeeded" };
  await messageJobs(first);
  listed.push("c-3");
  await node.post("/services/box/run");

  expect(await messageJobs({ ...first, "c-3": "succeeded" })).toHaveLength(4);
  expect(downloads.sort()).toEqual(listed.sort());
  const folder = join(node.folder, "messages");
  expect(readdirSync(folder).sort()).toEqual(["message-..%2Fb%202.bin", "message-a-1.bin", "message-c-3.bin"]);
  expect(readFileSync(join(folder, "message-a-1.bin"), "utf8")).toBe("content of a-1");
});

test("the page on monitoring names the metrics that a node has, and no others", async () => {
  const answer = await fetch(`${node.url}/metrics`, { headers: { authorization: `Bearer ${node.token}` } });
  const served = (await answer.text()).match(/(?<=^# TYPE )\w+/gm);
  expect(new Set(page("monitoring.md").match(/\b(millrace|process)_\w+/g))).toEqual(new Set(served));
});

test("the reference has every kind of definition that a node takes", async () => {
  const { items } = await node.post("/definitions/apply", { documents: [{ kind: "?", name: "a", spec: {} }] });
  const kinds = page("reference/definition-fields.md").match(/(?<=^## ).*/gm);
  expect(
    items[0].message
      .split(":")
      .at(-1)
      .match(/[a-z]+/g)
      .sort(),
  ).toEqual(kinds.sort());
});
