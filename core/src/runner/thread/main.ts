/** A job thread: loads the plugins, then runs the batches that come over its port until it is ended. */
import { threadId } from "node:worker_threads";
import { runAttempt } from "@millrace/sdk/executor/attempt";
import { owner } from "@millrace/sdk/executor/owner";
import { Setups } from "@millrace/sdk/executor/setups";
import { warm } from "../../launch/warm.ts";
import type { Batch } from "../messages.ts";
import type { OverPort, ThreadTask } from "../thread-link.ts";
import { captureConsole } from "./console.ts";
import { catchFaults } from "./faults.ts";
import { RunningJob } from "./job.ts";
import { loadPlugins } from "./load-plugins.ts";
import { Outlet } from "./outlet.ts";
import type { OwnCode } from "./own-code.ts";
import { reportPrograms } from "./programs.ts";

export async function serveJobs(task: ThreadTask, own: OwnCode): Promise<never> {
  const outlet = new Outlet(task);
  const plugins = task.sources.flatMap(({ kind, specifier }) => (kind === "path" ? [specifier] : []));
  const project = { folder: task.settings.folder, ownFiles: [...task.settings.ownFiles, ...plugins] };
  const setups = new Setups((plugin) => outlet.askConfig(plugin));
  const running = new Map<number, RunningJob>();
  /** After a fault or an abort this thread is about to be ended, and a job that it started would be cut short. */
  let spent = false;
  let hasHadJobs = false;

  async function runOne(batch: Batch, index: number): Promise<void> {
    const job = new RunningJob(batch.jobs[index] as Batch["jobs"][number], batch, project, outlet, own);
    running.set(job.number, job);
    outlet.say(["start", job.number, Date.now()]);
    const outcome = await owner.run(job, runAttempt, job, offers, batch.extensions);
    // A rejection that the job left unhandled is reported on this turn of the loop, while the job still counts as running.
    await new Promise(setImmediate);
    running.delete(job.number);
    job.close();
    if (outcome.kind === "succeeded" && outcome.children.length === 0 && !outcome.effects && !outcome.waits)
      outlet.say(["done", job.number, Date.now(), outcome.output]);
    else outlet.say(["end", job.number, Date.now(), outcome]);
  }

  async function runBatch(batch: Batch, series: number | undefined): Promise<void> {
    if (series === undefined)
      await Promise.all(batch.jobs.map((_job, index) => runOne(batch, index).then(() => outlet.ring())));
    else {
      let index = 0;
      do await runOne(batch, index++);
      while (!spent && outlet.pipe.takeTicket(series));
    }
    outlet.finishedWork();
  }

  async function tearDown(): Promise<void> {
    for (const fault of await setups.tearDown()) outlet.say(["print", "error", fault]);
    outlet.say(["torn-down"]);
    outlet.ring();
  }

  task.port.on("message", (message: OverPort) => {
    switch (message.type) {
      case "run":
        if (!hasHadJobs) warm();
        hasHadJobs = true;
        void runBatch(message.batch, message.series);
        break;
      case "abort":
        spent ||= running.has(message.id);
        outlet.say(["heard-abort", message.id]);
        running.get(message.id)?.abort(message.reason);
        break;
      case "answer":
        outlet.answered(message);
        break;
      case "tear-down":
        void tearDown();
        break;
      case "halt":
        outlet.signal("halted");
    }
  });
  outlet.signal({ threadId });

  captureConsole(outlet);
  reportPrograms(outlet);
  catchFaults(outlet, {
    hasHadJobs: () => hasHadJobs,
    spoil() {
      spent = true;
    },
  });
  const offers = await loadPlugins(task, outlet, setups);
  outlet.say(["ready"]);
  outlet.finishedWork();
  return new Promise<never>(() => {});
}
