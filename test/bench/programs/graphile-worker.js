import { Logger, run } from "graphile-worker";
import { clock } from "../input.js";

const worker = {
  connectionString: process.argv[2],
  concurrentJobs: 24,
  maxPoolSize: 25,
  localQueue: { size: 500 },
  completeJobBatchDelay: 0,
  failJobBatchDelay: 0,
};
const taskList = {
  noop() {},
  clock: (_payload, { job }) => console.log(JSON.stringify([job.id, clock()])),
};

// Until it runs, nothing else keeps the process alive.
setInterval(() => {}, 60_000);
process.once("SIGUSR2", () =>
  run({ taskList, preset: { worker }, logger: new Logger(() => () => {}), noHandleSignals: true }),
);
console.log("ready");
