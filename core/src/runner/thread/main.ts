/** A job thread: loads the plugins, then runs the batches that come over its port until it is ended. */
import { threadId } from "node:worker_threads";
import { runAttempt } from "@millrace/sdk/executor/attempt";
import { owner } from "@millrace/sdk/executor/owner";
import { Setups } from "@millrace/sdk/executor/setups";
import { warm } from "../../launch/warm.ts";
import type { Batch, ThreadOutcome } from "../messages.ts";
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

  /** By callbacks, since following whose code is running makes each promise cost half a microsecond. */
  function runOne(batch: Batch, index: number, then: () => void): void {
    const job = new RunningJob(batch.jobs[index] as Batch["jobs"][number], batch, project, outlet, own);
    running.set(job.number, job);
    outlet.started(job.number);
    const end = (outcome: ThreadOutcome): void => {
      running.delete(job.number);
      job.close();
      outlet.ended(job.number, outcome);
      then();
    };
    // A rejection that the job left unhandled is reported on this turn of the loop, while the job still counts as running.
    void owner.run(job, runAttempt, job, offers, batch.extensions).then((outcome) => void setImmediate(end, outcome));
  }

  function runInTurn(batch: Batch, series: number): void {
    let index = 0;
    const next = (): void =>
      !spent && outlet.pipe.takeTicket(series) ? runOne(batch, ++index, next) : outlet.finishedWork();
    runOne(batch, index, next);
  }

  function runTogether(batch: Batch): void {
    let left = batch.jobs.length;
    const ended = (): void => (--left > 0 ? outlet.ring() : outlet.finishedWork());
    for (const index of batch.jobs.keys()) runOne(batch, index, ended);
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
        if (message.series === undefined) runTogether(message.batch);
        else runInTurn(message.batch, message.series);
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
