import { PgBoss } from "pg-boss";

const boss = new PgBoss({ connectionString: process.argv[2], max: 25, useListenNotify: true });
boss.on("error", (error) => {
  throw error;
});
await boss.start();

const settings = {
  batchSize: 1000,
  localConcurrency: 2,
  burstWhenBatchFull: true,
  pollingIntervalSeconds: 0.5,
  notifyPollingIntervalSeconds: 0.5,
};
process.once("SIGUSR2", () => boss.work("bench", settings, async () => {}));
console.log("ready");
