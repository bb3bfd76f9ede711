import { randomUUID } from "node:crypto";
import { afterAll, expect, test } from "vitest";
import { eventually } from "../../support/client.ts";
import { shareNode } from "../../support/node.ts";
import { millrace } from "../../support/runtime.ts";
import { head, open } from "./capped.ts";

const BREAKS = ["\n", "\r", "\r\n", "\v", "\f", "\u0085", "\u2028", "\u2029", "\u001b[1G", "\u009b1G", "\b", "\u202e"];
const hostile = `a"\\${BREAKS.map((each) => `${each}${each}FORGED: 1`).join("")}`;

const files = {
  "plugins/loud.ts": `
    import { writeSync } from "node:fs";
    import { definePlugin, PermanentError } from "@millrace/sdk";

    console.log(${JSON.stringify(`loading ${hostile}`)});
    function run(text, job) {
      job.log.info(text, { [text]: text });
      console.error(text);
      job.progress(text);
      writeSync(2, "past the thread " + text + "\\n");
      throw new PermanentError(text);
    }
    export default definePlugin({ name: "loud", activities: { say: { run } } });`,
  "definitions/a.yaml": JSON.stringify({ kind: hostile, name: hostile }).replace(/[\u0080-\u009f]/g, ""),
};
const node = await shareNode(afterAll, { files, args: ["--log-level", "debug"] });

/** Its lines, once it is known to hold nothing else that a terminal or a reader would act on. */
function linesOf(text) {
  expect(text).not.toMatch(/(?!\n)[\p{Cc}\u2028\u2029\u202e]/u);
  expect(text).not.toMatch(/^FORGED/m);
  return text.trimEnd().split("\n");
}

/** Puts the text wherever a caller can: as a name it is refused, and as a value it is kept. */
async function misuse() {
  const inPath = encodeURIComponent(hostile);
  const answers = await Promise.all([
    node.request("PUT", `/queues/${inPath}`, {}),
    node.request("PUT", `/secrets/${inPath}`, { value: "some value" }),
    node.request("PUT", "/queues/q", { [hostile]: hostile }),
    node.request("POST", "/tokens", { name: hostile, role: "viewer" }),
    node.request("POST", "/jobs", { activity: hostile }),
    node.request("POST", "/jobs", { activity: "core.echo", queue: hostile }),
    node.request("POST", "/definitions/apply", {
      documents: [{ kind: "queue", name: hostile, spec: {}, origin: hostile }],
    }),
    node.request("GET", `/${inPath}?${inPath}=${inPath}`),
    node.request("GET", `/sign-in/providers/${inPath}/callback?error=${inPath}&state=${inPath}`),
    node.request("POST", "/sign-in", { name: hostile, password: hostile }, { origin: node.url }),
  ]);
  return { answers, job: await node.run("loud.say", hostile, { lockKey: hostile + randomUUID() }) };
}

test("users' text cannot forge a line in the node's log", async () => {
  await misuse();
  await eventually(() => expect(node.printed.stdout).toContain("past the thread"));
  const entries = linesOf(node.printed.stdout.slice(0, node.printed.stdout.lastIndexOf("\n"))).map((line) =>
    JSON.parse(line),
  );
  expect(entries.filter(({ level, time, msg }) => !(level && time && msg))).toEqual([]);
  expect(entries.map(({ text }) => text)).toContain(`loading ${hostile}`);
  linesOf(node.printed.stderr);
});

test("users' text cannot forge a line in what the commands print", async () => {
  const { job } = await misuse();
  const printed = async (...args) => {
    const { stdout, stderr } = await millrace(args, { cwd: node.folder });
    expect(stdout + stderr).toContain("FORGED");
    return linesOf(stdout + stderr);
  };
  expect((await printed("jobs", "logs", job.id)).filter((line) => /^\S/.test(line))).toHaveLength(2);
  await printed("jobs", "show", job.id);
  await printed("jobs");
  await printed("run", "loud.say", JSON.stringify(hostile));
});

test("users' text reaches no header, no event and no metric", async () => {
  const stream = await open(node, head("GET /api/v1/events", node.token));
  await eventually(() => expect(stream.heard).toContain("event: ready"));
  const { answers, job } = await misuse();
  for (const answer of answers) {
    expect(answer.status).toBeLessThan(500);
    expect([...answer.headers].join()).not.toMatch(/forged/i);
  }
  await eventually(() => expect(stream.heard).toContain(`"state":"broken","count":1,"ids":["${job.id}"]`));
  expect(stream.heard).not.toContain("FORGED");
  const metrics = await (
    await fetch(`${node.url}/metrics`, { headers: { authorization: `Bearer ${node.token}` } })
  ).text();
  expect(metrics).toContain('activity="loud.say"');
  expect(metrics).not.toContain("FORGED");
});
