import { expect, test } from "vitest";
import { DEFAULT_QUEUE_SPEC } from "../queues/spec.ts";
import { Backlog } from "./backlog.ts";

test.each([
  ["quick jobs in hand stay there while threads take them", 1, 50],
  ["jobs that were claimed as quick and prove slow are due back, although threads still take some", 20, 0],
])("%s", (_name, milliseconds, since) => {
  const quickElsewhere = new Map([["p.a", { batchSize: 500, quick: true }]]);
  const backlog = new Backlog("q", DEFAULT_QUEUE_SPEC, {}, { types: [], maxThreads: 4 }, quickElsewhere);
  backlog.canRun({ activity: "p.a", context: "system", place: "" });
  backlog.add(0, Array(2000).fill({}));
  backlog.measured("p.a", 1, milliseconds);
  expect(backlog.take(50, backlog.batchSize, () => true)).not.toEqual([]);
  expect(backlog.inHandSince).toBe(since);
});
