import { afterAll, expect, test } from "vitest";
import { shareNode } from "../../support/node.ts";
import { ended, newQueue, refusal } from "../api/trial.ts";
import { childOf, files, newContext, operator } from "./project.ts";

const node = await shareNode(afterAll, { files });
const context = await newContext(node, { privileged: ["shop.shell"] });
const [plain, granted] = [await operator(node), await operator(node, [context])];
const enqueue = (caller, job) => caller.request("POST", "/jobs", job);
const retry = (caller, { id }, input) => caller.request("POST", `/jobs/${id}/retry`, { input });

test("a caller names only a context that it was granted, and learns nothing of the others", async () => {
  expect((await granted.run("shop.where", {}, { context })).output).toBe(context);
  for (const name of [context, "no-such-context"]) {
    expect(refusal(await enqueue(plain, { activity: "shop.where", context: name }), 403, "context")).toMatch(
      "not granted",
    );
  }
  refusal(
    await plain.request("POST", "/jobs/batch", { jobs: [{ activity: "shop.where", context }] }),
    403,
    "jobs.0.context",
  );
});

test("naming a queue leads neither into another context nor out of one", async () => {
  const queue = await newQueue(node, { context });
  refusal(await enqueue(plain, { activity: "shop.where", queue }), 403, "queue");
  expect((await granted.run("shop.where", {}, { queue })).output).toBe(context);

  const own = await newQueue(node, { context, activity: "vault.where" });
  for (const options of [{}, { queue: own }])
    expect((await plain.run("vault.where", {}, options)).output).toBe(context);
  refusal(await enqueue(granted, { activity: "vault.where", queue: "standard" }), 403, "queue");
  refusal(await enqueue(granted, { activity: "vault.where", context: "system" }), 403, "context");
});

test("a job of another context can be retried as it is, and with new input only under a grant", async () => {
  const job = await node.run("shop.fail", {}, { context });
  expect(refusal(await retry(plain, job, { changed: true }), 403, "input")).toMatch("not granted");
  expect((await retry(plain, job)).status).toBe(200);
  await ended(node, job.id);
  expect((await retry(granted, job, { changed: true })).body.input).toEqual({ changed: true });
});

test("a token cannot be granted a context that does not exist", async () => {
  const answer = await node.request("POST", "/tokens", { name: "a", role: "operator", contexts: ["sytem"] });
  expect(refusal(answer, 422, "contexts.0")).toMatch('Did you mean "system"?');
});

test("a privileged activity needs an admin, or a context that grants it by name", async () => {
  expect((await node.run("shop.shell")).state).toBe("succeeded");
  expect(refusal(await enqueue(granted, { activity: "shop.shell" }), 403, "activity")).toMatch("is privileged");
  expect((await granted.run("shop.shell", {}, { context })).state).toBe("succeeded");
  refusal(await enqueue(granted, { activity: "mail.shell", context }), 403, "activity");
});

test("only an admin changes the input of a privileged job", async () => {
  const job = await node.post(`/jobs/${await node.enqueue("shop.shell", {}, { delay: "1h" })}/cancel`);
  expect(refusal(await retry(plain, job, { command: "other" }), 403, "input")).toMatch("is privileged");
  expect((await retry(node, job, { command: "other" })).status).toBe(200);
});

test("the descendants of a job may be privileged only if an admin started it, or their context grants it", async () => {
  const input = { activity: "shop.spawn", input: { activity: "shop.shell" } };
  const childBy = async (caller, options = {}) => childOf(node, await caller.run("shop.spawn", input, options));
  expect((await childOf(node, await childBy(node))).state).toBe("succeeded");
  expect((await childOf(node, await childBy(granted, { context }))).state).toBe("succeeded");
  expect((await childBy(plain)).error.message).toMatch("shop.shell is privileged");
});

test("an admin's job loses that right when another changes its input", async () => {
  const job = await node.run("shop.spawn", { activity: "shop.missing" });
  await retry(plain, job, { activity: "shop.shell" });
  expect((await ended(node, job.id)).error.message).toMatch("shop.shell is privileged");
});
