import { Worker } from "bullmq";
import { Redis } from "ioredis";
import processor from "./bullmq-processor.js";

const [port, mode] = process.argv.slice(2);
const connection = new Redis(Number(port), "127.0.0.1", { maxRetriesPerRequest: null });
const [work, settings] =
  mode === "threads"
    ? [new URL("bullmq-processor.js", import.meta.url), { concurrency: 8, useWorkerThreads: true }]
    : [processor, { concurrency: 100 }];

const worker = new Worker("bench", work, { connection, autorun: false, ...settings });
process.once("SIGUSR2", () => worker.run());
await worker.waitUntilReady();
console.log("ready");
