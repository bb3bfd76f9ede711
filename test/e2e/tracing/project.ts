import { randomBytes } from "node:crypto";

export const files = {
  "plugins/t.ts": `
    import { definePlugin, PermanentError } from "@millrace/sdk";
    export default definePlugin({
      name: "t",
      activities: {
        trace: { run: (_input, job) => job.trace ?? null },
        call: {
          async run({ url, headers, child }, job) {
            await job.fetch(new Request(url, { headers }));
            if (child) job.enqueue("t.call", { url });
          },
        },
        start: { run: ({ flow }, job) => job.startFlow(flow) },
        fail: {
          run(input, job) {
            job.log.info(input.card);
            throw job.attempt === 1 ? Object.assign(new Error(input.card), { name: input.card }) : new PermanentError(input.card);
          },
        },
        spin: { run() { while (true); } },
      },
    });`,
  "definitions/all.yaml": `
kind: context
name: local
spec: {plugins: [t], hosts: [127.0.0.1]}
---
kind: queue
name: hasty
spec: {timeout: 200ms, retry: {attempts: 1}}
---
kind: queue
name: eager
spec: {retry: {attempts: 3, initialDelay: 10ms}}
---
kind: flow
name: inner
spec: {steps: {leaf: {activity: t.trace}}}
---
kind: flow
name: outer
spec:
  steps:
    first: {activity: t.trace}
    each: {forEach: "=[1, 2]", activity: t.trace}
    sub: {flow: inner}
`,
};

export function newTrace(flags = "01") {
  const [traceId, spanId] = [randomBytes(16).toString("hex"), randomBytes(8).toString("hex")];
  return { traceId, spanId, headers: { traceparent: `00-${traceId}-${spanId}-${flags}`, tracestate: "shop=7" } };
}

/** The answer to a POST in a trace. */
export async function postIn({ headers }, node, path, body = {}) {
  const answer = await node.request("POST", path, body, headers);
  if (answer.status >= 300) throw new Error(`POST ${path}: ${answer.status} ${answer.text}`);
  return answer.body;
}
