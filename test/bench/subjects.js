import { postgresNeed } from "../../scripts/test-needs.js";
import { startBullmq } from "./subjects/bullmq.js";
import { startHono } from "./subjects/hono.js";
import { startMillrace } from "./subjects/millrace.js";
import { startPgBoss } from "./subjects/pg-boss.js";

const redis = { program: "redis-server", debian: "redis-server" };
const wrk = { program: "wrk", debian: "wrk", measures: ["single", "single-running", "profile-hooks"] };
const chromium = { program: "chromium", debian: "chromium", measures: ["page"] };
const ofAQueue = ["drain", "batch", "single", "single-running", "latency", "idle"];

/**
 * What can be measured. `start(scope)` gives the calls that measures.js makes, with no job running until `resume()`.
 * A subject, or a need, that lists `measures` takes part in those alone. A `peer` needs this folder's packages.
 */
export const subjects = {
  millrace: { start: startMillrace, needs: [wrk, chromium] },
  "millrace-postgres": {
    start: async (scope) => startMillrace(scope, await scope.postgres()),
    needs: [postgresNeed, wrk],
    measures: [
      "drain",
      "batch",
      "latency",
      "claim-small",
      "claim-large",
      "rules-crowd",
      "rules-lone",
      "files-scan",
      "flows-fan-out",
      "flows-wide",
      "flows-chain",
      "profile-large",
      "profile-hooks",
      "profile-search",
    ],
  },
  "pg-boss": { start: startPgBoss, needs: [postgresNeed], peer: true, measures: ["drain", "batch"] },
  bullmq: { start: (scope) => startBullmq(scope, "in-process"), needs: [redis], peer: true, measures: ofAQueue },
  "bullmq-threads": { start: (scope) => startBullmq(scope, "threads"), needs: [redis], peer: true, measures: ofAQueue },
  hono: { start: startHono, needs: [wrk], peer: true, measures: ["single", "single-running"] },
};
