import { startBullmq } from "./subjects/bullmq.js";
import { startHono } from "./subjects/hono.js";
import { startMillrace } from "./subjects/millrace.js";

const redis = { program: "redis-server", debian: "redis-server" };
const wrk = { program: "wrk", debian: "wrk", measures: ["single", "single-running"] };

/**
 * What can be measured. `start(scope)` gives the calls that measures.js makes, with no job running until `resume()`.
 * A subject, or a need, that lists `measures` takes part in those alone. A `peer` needs this folder's packages.
 */
export const subjects = {
  millrace: { start: startMillrace, needs: [wrk] },
  bullmq: { start: (scope) => startBullmq(scope, "in-process"), needs: [redis], peer: true },
  "bullmq-threads": { start: (scope) => startBullmq(scope, "threads"), needs: [redis], peer: true },
  hono: { start: startHono, needs: [wrk], peer: true, measures: wrk.measures },
};
