import { postgresNeed } from "../../scripts/test-needs.js";
import { measures } from "./measures.js";
import { startBullmq } from "./subjects/bullmq.js";
import { startOnDeno } from "./subjects/deno.js";
import { startGraphileWorker } from "./subjects/graphile-worker.js";
import { startHono } from "./subjects/hono.js";
import { startMillrace } from "./subjects/millrace.js";
import { startPgBoss } from "./subjects/pg-boss.js";
import { startPiscina } from "./subjects/piscina.js";
import { startPrototype } from "./subjects/prototype.js";

const redis = { program: "redis-server", debian: "redis-server" };
const wrk = { program: "wrk", debian: "wrk", measures: ["single", "single-running", "profile-hooks"] };
const chromium = { program: "chromium", debian: "chromium", measures: ["page"] };
const cc = { program: "cc", debian: ["gcc", "libc6-dev"], measures: ["drain-slow-sync"] };
const drains = ["drain", "drain-slow-sync"];

/**
 * What can be measured. `start(scope)` gives the calls that measures.js makes, with no job running until `resume()`.
 * A subject, or a need, that lists `measures` takes part in those alone, and in those `onRequest` when the command
 * line names both. A `peer` needs this folder's packages.
 */
export const subjects = {
  millrace: { start: (scope) => startMillrace(scope), needs: [wrk, chromium, cc] },
  "millrace-deno": { start: startOnDeno, needs: [], measures: ["drain"], onRequest: ["batch", "latency", "start"] },
  "millrace-postgres": {
    start: async (scope) => startMillrace(scope, { database: await scope.postgres() }),
    needs: [postgresNeed, wrk, cc],
    measures: [...drains, "batch", "latency"],
    onRequest: Object.keys(measures).filter((measure) => measure !== "soak"),
  },
  bullmq: {
    start: (scope) => startBullmq(scope, "in-process"),
    needs: [redis, cc],
    peer: true,
    measures: [...drains, "batch", "single", "single-running", "latency"],
    onRequest: ["idle"],
  },
  "bullmq-threads": {
    start: (scope) => startBullmq(scope, "threads"),
    needs: [redis, cc],
    peer: true,
    measures: ["drain"],
    onRequest: [...drains, "batch", "single", "single-running", "latency", "idle"],
  },
  "graphile-worker": {
    start: startGraphileWorker,
    needs: [postgresNeed, cc],
    peer: true,
    measures: [...drains, "batch", "latency"],
  },
  "pg-boss": { start: startPgBoss, needs: [postgresNeed, cc], peer: true, measures: [...drains, "batch"] },
  hono: { start: startHono, needs: [wrk], peer: true, measures: ["single", "single-running"] },
  prototype: { start: startPrototype, needs: [], peer: true, measures: ["latency"] },
  piscina: { start: startPiscina, needs: [], measures: ["cpu"] },
};
