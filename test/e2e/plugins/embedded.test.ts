import { join } from "node:path";
import { createClient, JobFailed, namedSecret, Refused } from "@millrace/sdk/client";
import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { database, databaseOf } from "../../support/database.ts";
import { makeProject } from "../../support/project.ts";
import { checkout, spawnMillrace } from "../../support/runtime.ts";

const plugin = `
import { PermanentError, secret, z } from "@millrace/sdk";
export default {
  name: "shop",
  activities: {
    refuse: { run() { throw new PermanentError("sold out"); } },
    unlock: { input: z.object({ key: secret() }), run: ({ key }) => key.length },
  },
};`;

const folder = makeProject({ "plugins/shop.ts": plugin }, afterAll);
const env = database === "postgres" ? { DATABASE: await databaseOf(folder) } : {};
const bin = join(checkout, "test/e2e/plugins/application.js");
const { child, printed, ended } = spawnMillrace([], { bin, cwd: folder, env });
afterAll(() => void child.kill("SIGKILL"));
const port = await eventually(
  () => /listening on (\d+)/.exec(printed.stdout)?.[1] ?? expect.fail(printed.stderr),
  50_000,
);
const url = `http://127.0.0.1:${port}/apps/red/jobs`;
const client = createClient({ url, token: "the-token" });
const headers = { authorization: "Bearer the-token" };

test("an application runs jobs in its own node, which leaves its signals and globals alone", async () => {
  expect(await (await fetch(`http://127.0.0.1:${port}/own`)).json()).toEqual({
    echoed: "inside",
    untouched: true,
    refusal: "maxThreads: must be at least 1",
    taken: expect.stringContaining("the port is in use"),
  });
});

test("the client keeps long integers and large inputs, and names secrets", async () => {
  const input = { id: 2n ** 62n, text: "é".repeat(300_000) };
  expect(await client.run("core.echo", input)).toEqual(input);
  await client.request("PUT", "/secrets/key", { value: "12345" });
  expect(await client.run("shop.unlock", { key: namedSecret("key") })).toBe(5);
});

test("the client throws a refusal with its fields, and a failure with its job", async () => {
  const refused = await client.enqueue("shop.unlock", {}).catch((error) => error);
  expect(refused).toBeInstanceOf(Refused);
  expect(refused).toMatchObject({ status: 422, errors: [{ field: "input.key" }] });
  const failed = await client.run("shop.refuse").catch((error) => error);
  expect(failed).toBeInstanceOf(JobFailed);
  expect(failed.message).toBe(`job ${failed.job.id} (shop.refuse) broke: sold out`);
  await expect(createClient({ url, token: "wrong" }).job("1")).rejects.toMatchObject({ status: 401 });
  await expect(createClient({ url: `${url}/../..`, token: "t" }).job("1")).rejects.toThrow("not as a Millrace node");
});

test("the client waits for a job, gives up on a signal, cancels and retries", async () => {
  const { id } = await client.enqueue("core.echo", 1, { delay: "1h" });
  await expect(client.ended(id, { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({ name: "TimeoutError" });
  expect((await client.cancel(id)).state).toBe("cancelled");
  await client.retry(id);
  expect(await client.ended(id)).toMatchObject({ state: "succeeded", output: 1 });
});

test("the page, the hooks and the events are served below the path", async () => {
  const page = await fetch(url);
  expect(page.url).toBe(`${url}/`);
  const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(await page.text())[1], page.url));
  expect([script.status, (await script.text()).length > 0]).toEqual([200, true]);

  await client.request("PUT", "/profiles/rows", { receive: { channel: "http" }, parse: { format: "csv" } });
  const events = (await fetch(`${url}/api/v1/events`, { headers })).body.pipeThrough(new TextDecoderStream());
  const body = new Blob(["id\n7\n"]).stream();
  const { id } = await (await fetch(`${url}/hooks/rows`, { method: "POST", headers, body, duplex: "half" })).json();
  expect((await client.ended(id)).state).toBe("succeeded");
  let heard = "";
  for await (const text of events) {
    heard += text;
    if (heard.includes("event: jobs")) break;
  }
  expect(heard).toContain("event: jobs");
});

test("once its node has stopped, the application ends by itself", async () => {
  child.stdin.end();
  expect(await ended).toMatchObject({ code: 0, stdout: expect.stringContaining("afterwards: 503") });
});
