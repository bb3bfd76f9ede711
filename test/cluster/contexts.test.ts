import { afterAll, expect, test } from "vitest";
import { ended, newQueue, whyIs } from "../e2e/api/trial.ts";
import { childOf, files, newContext } from "../e2e/contexts/project.ts";
import { eventually } from "../support/client.ts";
import { shareNode } from "../support/node.ts";
import { connectApplication, connectCaller } from "./sql-caller.ts";

const front = await shareNode(afterAll, { files, args: ["--node-name", "front", "--node-types", "web"] });
const worker = await shareNode(afterAll, { folder: front.folder, args: ["--node-name", "worker"] });

const application = () => connectApplication(front.databaseUrl);

test("a switch and a context that are saved on one node hold on another", async () => {
  await front.put("/plugins/mail", { background: false });
  await eventually(async () =>
    expect((await worker.get("/plugins")).items).toContainEqual(
      expect.objectContaining({ name: "mail", background: false }),
    ),
  );
  const id = await front.enqueue("mail.where");
  const context = await newContext(front, { plugins: ["mail"] });
  expect(await front.run("mail.where", {}, { context })).toMatchObject({ node: "worker", output: context });
  await whyIs(worker, id, "plugin-switched-off");
  await front.put("/plugins/mail", { background: true });
  await front.reach(id, "succeeded");
});

test("millrace.enqueue takes the context that is named, else the queue's, and refuses one that cannot work", async () => {
  const { enqueue } = await connectCaller(front.databaseUrl);
  const context = await newContext(front, { plugins: ["shop"] });
  for (const options of [{ context }, { queue: await newQueue(front, { context }) }]) {
    expect((await ended(front, await enqueue("shop.where", "{}", options))).output).toBe(context);
  }
  expect((await front.get(`/contexts/${context}`)).status.unfinishedJobs).toBe(0);
  await expect(enqueue("mail.where", "{}", { context })).rejects.toThrow('does not have the plugin "mail"');
  await expect(enqueue("shop.where", "{}", { context: "none" })).rejects.toMatchObject({
    code: "22023",
    column: "context",
  });
});

test("an application's role needs a grant for a context, by name or by queue", async () => {
  const { role, enqueue } = await application();
  const context = await newContext(front);
  const queue = await newQueue(front, { context });
  await newQueue(front, { context, activity: "vault.where" });
  for (const [activity, options] of [
    ["shop.where", { context }],
    ["shop.where", { queue }],
    ["vault.where", { queue: "standard" }],
  ]) {
    await expect(enqueue(activity, "{}", options)).rejects.toMatchObject({
      code: "42501",
      column: Object.keys(options)[0],
    });
  }
  expect((await ended(front, await enqueue("vault.where"))).output).toBe(context);
  await front.put(`/contexts/${context}`, { databaseRoles: ["no such role", role] });
  expect((await ended(front, await enqueue("shop.where", "{}", { context }))).output).toBe(context);
});

test("a privileged activity needs Millrace's own role or a context that grants it, as a child too", async () => {
  const [own, { role, enqueue }] = [await connectCaller(front.databaseUrl), await application()];
  const spawning = '{"activity": "shop.shell"}';
  expect((await childOf(front, await ended(front, await own.enqueue("shop.spawn", spawning)))).state).toBe("succeeded");
  await expect(enqueue("shop.shell")).rejects.toMatchObject({ code: "42501", column: "activity" });
  expect((await ended(front, await enqueue("shop.spawn", spawning))).error.message).toMatch("is privileged");
  const context = await newContext(front, { databaseRoles: [role], privileged: ["shop.shell"] });
  expect((await ended(front, await enqueue("shop.shell", "{}", { context }))).state).toBe("succeeded");
});
