import { type AttemptOutcome, type Extension, PermanentError, type RetryLater, type Snooze } from "../index.ts";
import { parseJson } from "../json.ts";
import { checkInput } from "./check-input.ts";
import { describeError } from "./describe-error.ts";
import type { ExecutedJob } from "./job.ts";
import type { Offers } from "./offers.ts";
import type { ThreadOutcome } from "./protocol.ts";
import { secretsInChildren } from "./secrets.ts";
import { MAX_BYTES, storable } from "./storable.ts";

/** Runs one attempt through its extensions: those for all jobs outermost, then the queue's and its own, in their order. */
export async function runAttempt(job: ExecutedJob, offers: Offers, ofQueue: string[]): Promise<ThreadOutcome> {
  const {
    driver,
    terms: { extensions: own },
  } = job;
  const listed = own ? [...ofQueue, ...own] : ofQueue;
  const names = listed.length === 0 ? offers.forAllJobs : [...new Set([...offers.forAllJobs, ...listed])];
  const entered: { name: string; extension: Extension; input: unknown }[] = [];

  // Following whose code is running makes each promise cost half a microsecond, so a plain job makes none it can spare.
  function run(given: unknown): unknown {
    const activity = offers.activities.get(job.activity);
    if (!activity) return job.runOwn(given, offers, names);
    const checked = activity.input ? checkInput(activity.input, given) : { value: given };
    return checked instanceof Promise
      ? checked.then(({ value }) => activity.run(value, job))
      : activity.run(checked.value, job);
  }

  async function enter(depth: number, given: unknown): Promise<unknown> {
    const name = names[depth];
    if (name === undefined) return run(given);
    const extension = offers.extensions.get(name);
    if (!extension) throw new Error(`the extension ${name} is not loaded on this node. GET /api/v1/plugins shows why.`);
    entered[depth] = { name, extension, input: given };
    const verdict: { veto?: string; input?: unknown } = Object(await extension.before?.({ job, input: given }));
    if (verdict.veto !== undefined) throw new PermanentError(`vetoed by ${name}: ${verdict.veto}`);
    const input = "input" in verdict ? verdict.input : given;
    const next = (changed: unknown = input): Promise<unknown> => enter(depth + 1, changed);
    return extension.wrap ? extension.wrap({ job, input }, next) : next();
  }

  let outcome: ThreadOutcome;
  let seen: AttemptOutcome;
  try {
    const pause = job.hold();
    if (pause) await pause;
    const json = job.plainInput ?? (await job.fetchInput());
    const input = parseJson(json);
    const begun = driver
      ? driver(input, (driven) => enter(0, driven))
      : names.length === 0
        ? run(input)
        : enter(0, input);
    const output = typeof (begun as PromiseLike<unknown> | undefined)?.then === "function" ? await begun : begun;
    outcome = {
      kind: "succeeded",
      output: storable(output, "the output", MAX_BYTES.output, job),
      children: job.children,
      secrets: secretsInChildren(job),
      effects: job.effects,
      waits: job.waits,
    };
    seen = { kind: "succeeded", output };
  } catch (error) {
    outcome = outcomeOf(error);
    seen = outcome.kind === "snoozed" ? { kind: "snoozed" } : { kind: "failed", error };
  }

  for (const { name, extension, input } of entered.reverse()) {
    try {
      await extension.after?.({ job, input }, seen);
    } catch (error) {
      job.log.error(`the extension ${name} failed after the attempt`, { error });
    }
  }
  return outcome;
}

function outcomeOf(thrown: unknown): ThreadOutcome {
  const known = thrown instanceof Error ? (thrown as PermanentError | RetryLater | Snooze) : undefined;
  if (known?.verdict === "millrace:snooze") return { kind: "snoozed", milliseconds: known.milliseconds };
  const retryAfter = known?.verdict === "millrace:retry-later" ? Number(known.milliseconds) || 0 : undefined;
  return { kind: "failed", error: describeError(thrown), final: known?.verdict === "millrace:permanent", retryAfter };
}
