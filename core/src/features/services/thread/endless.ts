import { PermanentError } from "@millrace/sdk";
import type { Outflow } from "@millrace/sdk/executor/job";
import { fillInput } from "../../../runner/thread/fill-input.ts";
import type { RunningJob } from "../../../runner/thread/job.ts";
import type { Driver } from "../../../runner/thread/own-code.ts";

/** One commit at a time, each of all that was added during the one before. After a refusal there are no more. */
function outflowOf(job: RunningJob): Outflow {
  let turn = 0;
  let last = Promise.resolve();
  let gathering = false;
  let refusal: Error | undefined;

  async function commit(): Promise<void> {
    gathering = false;
    try {
      if (!refusal) await job.call("services.added", { turn: ++turn, ...job.takeAdded() });
    } catch (error) {
      refusal = new PermanentError((error as Error).message);
      job.abort(refusal.message);
    }
  }

  return {
    added() {
      if (refusal) throw refusal;
      if (!gathering) last = last.then(commit);
      gathering = true;
    },
    async drained() {
      await last;
      if (refusal) throw refusal;
    },
  };
}

/** A continuous service may never succeed, so the jobs, mails and runs that it adds are committed as it goes. */
const endless: Driver = async (input, job, next) => {
  const outflow = outflowOf(job);
  job.outflow = outflow;
  try {
    return await next(job.terms.slots ? await fillInput(input, job) : input);
  } finally {
    await outflow.drained().finally(() => {
      job.outflow = undefined;
    });
  }
};

export default endless;
