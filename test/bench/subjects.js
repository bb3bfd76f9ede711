import { postgresNeed } from "../../scripts/test-needs.js";
import { onLargeStore } from "./large/store.js";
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
const ofALargeStore = ["drain", "reads", "start"];
const ofAnyStore = Object.keys(measures).filter((measure) => measure !== "reads");
const drains = ["drain", "drain-slow-sync"];

/**
 * What can be measured. `start(scope, options)` gives the calls that measures.js makes, with no job running until `resume()`.
 * A subject takes part in its `measures`, and in those `onRequest` when the command line names both. A need that lists
 * `measures` is for those alone. A `peer` needs this folder's packages.
 */
export const subjects = {
  millrace: {
    title: "Millrace",
    start: (scope) => startMillrace(scope),
    needs: [wrk, chromium, cc],
    measures: ofAnyStore,
  },
  "millrace-deno": {
    title: "Millrace on Deno",
    start: startOnDeno,
    needs: [],
    measures: ["drain"],
    onRequest: ["batch", "latency", "start"],
  },
  "millrace-postgres": {
    title: "Millrace on PostgreSQL",
    start: async (scope) => startMillrace(scope, { database: await scope.postgres() }),
    needs: [postgresNeed, wrk, cc],
    measures: [...drains, "batch", "latency"],
    onRequest: ofAnyStore.filter((measure) => measure !== "soak"),
  },
  "millrace-large": {
    title: "Millrace, large store",
    start: onLargeStore({ onPostgres: false }),
    needs: [],
    measures: ofALargeStore,
  },
  "millrace-postgres-large": {
    title: "Millrace, large PostgreSQL",
    start: onLargeStore({ onPostgres: true }),
    needs: [postgresNeed],
    measures: [],
    onRequest: ofALargeStore,
  },
  bullmq: {
    title: "BullMQ",
    start: (scope) => startBullmq(scope, "in-process"),
    needs: [redis, cc],
    peer: true,
    measures: [...drains, "batch", "single", "single-running", "latency"],
    onRequest: ["idle"],
  },
  "bullmq-threads": {
    title: "BullMQ in threads",
    start: (scope) => startBullmq(scope, "threads"),
    needs: [redis, cc],
    peer: true,
    measures: ["drain"],
    onRequest: [...drains, "batch", "single", "single-running", "latency", "idle"],
  },
  "graphile-worker": {
    title: "Graphile Worker",
    start: startGraphileWorker,
    needs: [postgresNeed, cc],
    peer: true,
    measures: [...drains, "batch", "latency"],
  },
  "pg-boss": {
    title: "pg-boss",
    start: startPgBoss,
    needs: [postgresNeed, cc],
    peer: true,
    measures: [...drains, "batch"],
  },
  hono: { title: "bare Hono", start: startHono, needs: [wrk], peer: true, measures: ["single", "single-running"] },
  prototype: { title: "the prototype", start: startPrototype, needs: [], peer: true, measures: ["latency"] },
  piscina: { title: "bare Piscina", start: startPiscina, needs: [], measures: ["cpu"] },
};
