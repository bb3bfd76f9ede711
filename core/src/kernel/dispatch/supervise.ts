import { milliseconds } from "../duration.ts";
import { termsOf } from "../jobs/terms.ts";
import { throttledFor } from "../runners/held-job.ts";
import type { Thread } from "../runners/thread.ts";
import type { Backlog } from "./backlog.ts";
import { BATCH_MILLISECONDS } from "./batch-size.ts";
import type { Recorder } from "./recorder.ts";

/** A batch that lasts this long holds a slow job, and the ones behind it should run elsewhere. */
const TAKE_BACK_AFTER = 2 * BATCH_MILLISECONDS;
const SHOW_AS_RUNNING_AFTER = 50;
const SHOW_THROTTLING_EVERY = 1000;

/** Does to a working thread what the passing of time calls for. */
export function supervise(thread: Thread, backlog: Backlog, recorder: Recorder, now: number): void {
  if (now - thread.since > TAKE_BACK_AFTER) thread.takeBack();
  for (const job of thread.started()) {
    const age = now - job.seenStarting;
    if (age >= SHOW_AS_RUNNING_AFTER && !job.shownAsRunning) {
      job.shownAsRunning = true;
      recorder.running(job);
      // Nobody knows how much longer it will take, so nothing is claimed ahead for its thread.
      if (!thread.assignment?.sharing) backlog.measured(job.activity, 1, Infinity);
    }
    if (job.paused) recorder.throttled(job, SHOW_THROTTLING_EVERY);
    // An edit of the queue does not change the time that a running job has.
    const own = termsOf(job).timeout;
    if (own === null) continue;
    job.timeout ??= own ?? backlog.spec.timeout;
    if (!job.stop && age - throttledFor(job, now) >= milliseconds(job.timeout))
      thread.stop(job, { cause: "timeout", after: job.timeout, whose: own ? "its" : "the queue's" });
  }
  thread.enforce(now);
}
