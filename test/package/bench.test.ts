import { expect, test } from "vitest";
import { report } from "../bench/report.js";
import { merge } from "../bench/runs.js";
import { checkout } from "../support/runtime.ts";
import { sh } from "./clone.ts";

test("the benchmark can drive the built product", async () => {
  const small = ["--repeats=1", "--jobs=1500", "--samples=5", "--subjects=millrace", "--measures=drain,batch,latency"];
  const { results } = JSON.parse(await sh(checkout, process.execPath, "test/bench/main.js", "--json", ...small));
  expect(Object.keys(results)).toEqual(["drain", "drainRss", "drainPss", "batch", "p50", "p99"]);
  for (const { millrace } of Object.values(results)) expect(millrace[0]).toBeGreaterThan(0);
});

test("the report judges a target by medians, and only when its peer was measured", () => {
  const text = report({
    drain: { millrace: [900, 240, 10], bullmq: [90, 110] },
    single: { millrace: [500] },
    rss: { millrace: [199] },
    keysDrain: { millrace: [130] },
    batch: { millrace: [190], bullmq: [20], "graphile-worker": [100], "pg-boss": [50] },
  });
  const [figures, targets] = text.replace(/ +/g, " ").split("\n\n");
  expect(figures).toContain("| BullMQ | 100 | 90 to 110 | 2.40× |");
  expect(targets.split("\n").slice(2)).toEqual([
    "| drain, jobs/s | Millrace | at least 4× BullMQ | 2.40× | missed |",
    "| drain with 10,000 lock keys, jobs/s | Millrace | at least 0.5× the plain drain | 0.54× | met |",
    "| batch enqueue, jobs/s | Millrace | at least 2× Graphile Worker | 1.90× | missed |",
    "| idle memory, RSS, MB | Millrace | under 200 | 199 | met |",
  ]);
});

test("of saved runs, a later one replaces only the figures of the subjects that it has measured", () => {
  const earlier = { machine: "m", results: { drain: { millrace: [1, 2], bullmq: [3] }, batch: { millrace: [4] } } };
  const later = { machine: "m", results: { drain: { millrace: [5] } } };
  expect(merge([earlier, later])).toEqual({
    machine: "m",
    results: { drain: { millrace: [5], bullmq: [3] }, batch: { millrace: [4] } },
  });
});
