import { expect, test } from "vitest";
import type { JobRecord } from "../../store/jobs/find.ts";
import { DEFAULT_QUEUE_SPEC } from "../queues/spec.ts";
import { type Circumstances, explain } from "./why.ts";

// These last a moment or need a race, so the end-to-end tests cannot hold a job in them.
const job = (fields: Partial<JobRecord>) =>
  ({ queue: "mail", activity: "mail.send", place: "", running: 0, ...fields }) as JobRecord;
const given = (circumstances: Partial<Circumstances>) =>
  ({ nodes: [], contexts: { barOf: () => undefined }, ...circumstances }) as Circumstances;

test("a claimed job that has not begun is starting", async () => {
  expect(await explain(job({ stage: "claimed", node: "one" }), given({}))).toEqual({
    reason: "starting",
    message: expect.stringContaining('"one"'),
  });
});

test("a job whose queue was deleted as it arrived says how to go on", async () => {
  expect(await explain(job({ stage: "ready" }), given({}))).toEqual({
    reason: "queue-missing",
    message: expect.stringContaining("Define it again"),
  });
});

test("a job has no node while all of them are stopping", async () => {
  const nodes = [{ state: "stopping", types: ["universal"], activities: ["mail.send"] }] as Circumstances["nodes"];
  expect((await explain(job({ stage: "ready" }), given({ spec: DEFAULT_QUEUE_SPEC, nodes }))).reason).toBe("no-node");
});
