import { afterAll, expect, test } from "vitest";
import { shareNode, startNode } from "../../support/node.ts";
import { millrace } from "../../support/runtime.ts";
import { ended, enqueueAll, newQueue, refusal, times, whyIs } from "../api/trial.ts";
import { childOf, files, newContext } from "./project.ts";

const definitions = `
{ kind: queue, name: filed, spec: { context: filed } }
---
{ kind: context, name: filed, spec: { plugins: [shop], hosts: [erp.example] } }`;
const node = await shareNode(afterAll, { files: { ...files, "definitions/all.yaml": definitions } });

test("a job runs in the context that it names, else in its queue's, else in system", async () => {
  const context = await newContext(node);
  for (const [options, wanted] of [
    [{}, "system"],
    [{ queue: "filed" }, "filed"],
    [{ queue: "filed", context }, context],
  ]) {
    expect(await node.run("shop.where", {}, options)).toMatchObject({ context: wanted, output: wanted });
  }
});

test("the jobs of one batch each get their own context", async () => {
  const contexts = times(60, (index) => (index % 3 ? "system" : "filed"));
  const ids = await enqueueAll(
    node,
    contexts.map((context) => ({ activity: "shop.where", context })),
  );
  expect(await Promise.all(ids.map(async (id) => (await ended(node, id)).output))).toEqual(contexts);
});

test("a child stays in its parent's context, whatever its queue's, and breaks the parent by naming another", async () => {
  const context = await newContext(node);
  const parent = await node.run("shop.spawn", { activity: "shop.where", queue: "filed" }, { context });
  expect((await childOf(node, parent)).output).toBe(context);
  expect(await node.run("shop.spawn", { activity: "shop.where", context: "system" }, { context })).toMatchObject({
    state: "broken",
    error: { message: expect.stringContaining(`a child stays in its parent's context, "${context}"`) },
  });
});

test("a child of a job in system goes to the context that it names, or to its queue's", async () => {
  for (const options of [{ context: "filed" }, { queue: "filed" }]) {
    expect((await childOf(node, await node.run("shop.spawn", { activity: "shop.where", ...options }))).output).toBe(
      "filed",
    );
  }
});

test("an unknown context, and an activity whose plugin the context lacks, are refused at enqueue", async () => {
  const enqueue = (job) => node.request("POST", "/jobs", job);
  expect(refusal(await enqueue({ activity: "shop.where", context: "filde" }), 422, "context")).toMatch('mean "filed"');
  expect(refusal(await enqueue({ activity: "mail.where", queue: "filed" }), 422)).toMatch('not have the plugin "mail"');
  const parent = await node.run("shop.spawn", { activity: "mail.where" }, { context: "filed" });
  expect(parent.error.message).toMatch('not have the plugin "mail"');
});

test.each([
  ["/contexts/a", { plugins: ["shpo"] }, "plugins.0", 'Did you mean "shop"?'],
  ["/contexts/a", { hosts: ["https://erp.example/"] }, "hosts.0", "no scheme or path"],
  ["/contexts/a", { folders: ["/srv/*"] }, "folders.0", "no wildcard"],
  ["/contexts/a", { privileged: ["shop.where"] }, "privileged.0", "is unknown"],
  ["/contexts/a", { plugins: ["mail"], privileged: ["shop.shell"] }, "privileged.0", 'Add "shop"'],
  ["/contexts/system", { plugins: ["shop"] }, "plugins", "background"],
  ["/contexts/system", { secrets: ["a"] }, "secrets", "every secret"],
  ["/queues/a", { context: "filde" }, "context", 'Did you mean "filed"?'],
  ["/queues/a", { context: "filed", activity: "mail.where" }, "context", 'the plugin "mail"'],
])("PUT %s %j is refused", async (path, spec, field, mend) => {
  expect(refusal(await node.request("PUT", path, spec), 422, field)).toMatch(mend);
});

test("a context cannot be deleted while a queue or an unfinished job uses it, and system never", async () => {
  const remove = (name) => node.request("DELETE", `/contexts/${name}`);
  expect(refusal(await remove("system"), 409)).toMatch("built in");
  expect(refusal(await remove("filed"), 409)).toMatch('the queue "filed"');
  const context = await newContext(node);
  const id = await node.enqueue("shop.where", {}, { context, delay: "1h" });
  expect((await node.get(`/contexts/${context}`)).status).toEqual({ queues: [], unfinishedJobs: 1 });
  expect(refusal(await remove(context), 409)).toMatch("1 unfinished");
  await node.post(`/jobs/${id}/cancel`);
  expect((await remove(context)).status).toBe(204);
  expect(refusal(await node.request("POST", `/jobs/${id}/retry`), 409)).toMatch("Define it again");
});

test("a job whose context has lost its plugin waits, says why, and goes on when it is back", async () => {
  const context = await newContext(node, { plugins: ["shop"] });
  const queue = await newQueue(node, { enabled: false });
  const id = await node.enqueue("shop.where", {}, { context, queue });
  await node.put(`/contexts/${context}`, { plugins: [] });
  await node.post(`/queues/${queue}/resume`);
  expect((await node.run("shop.where", {}, { queue })).state).toBe("succeeded");
  expect((await whyIs(node, id, "plugin-not-in-context")).message).toMatch('no longer has the plugin "shop"');
  await node.put(`/contexts/${context}`, { plugins: ["*"] });
  await node.reach(id, "succeeded");
});

test("the jobs of a plugin that is switched off wait, across a restart, except in a context that lists it", async () => {
  const first = await startNode({ files });
  expect(await first.put("/plugins/mail", { background: false })).toEqual({ name: "mail", background: false });
  const waiting = [
    await first.enqueue("mail.where", {}, { priority: 2 }),
    await first.enqueue("mail.where", {}, { context: await newContext(first) }),
  ];
  await first.stop();

  const again = await startNode({ folder: first.folder });
  const context = await newContext(again, { plugins: ["mail"] });
  expect((await again.run("mail.where", {}, { context })).output).toBe(context);
  expect((await again.run("shop.where")).output).toBe("system");
  for (const id of waiting)
    expect((await whyIs(again, id, "plugin-switched-off")).message).toMatch("plugins include mail");
  const off = (await again.get("/plugins")).items.filter(({ background }) => !background);
  expect(off).toMatchObject([{ name: "mail" }]);

  await again.put("/plugins/mail", { background: true });
  for (const id of waiting) await again.reach(id, "succeeded");
  const [entry] = (await again.get("/audit")).items;
  expect(entry).toMatchObject({ target: "/plugins/mail", before: { background: false }, after: { background: true } });
});

test("a misspelt plugin has no switch", async () => {
  expect(refusal(await node.request("PUT", "/plugins/mial", { background: false }), 404)).toMatch('mean "mail"');
});

test("the commands list, show and delete contexts, run a job in one, and switch a plugin", async () => {
  const cli = async (...args) => (await millrace(args, { cwd: node.folder })).stdout;
  expect(await cli("contexts")).toMatch(/filed +shop .* erp\.example/);
  expect(await cli("contexts", "show", "filed")).toMatch(/Queues:? +filed/);
  const context = await newContext(node);
  expect(JSON.parse(await cli("run", "shop.where", "--context", context))).toBe(context);
  expect(await cli("contexts", "delete", context)).toBe(`Deleted context ${context}.\n`);
  await cli("plugins", "exclude", "vault");
  expect(await cli("plugins")).toMatch(/vault +loaded, excluded/);
  expect(await cli("plugins", "include", "vault")).toMatch("included in background");
});
