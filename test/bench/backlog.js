import { setTimeout as sleep } from "node:timers/promises";
import { clock, input } from "./input.js";

const BATCH = 1000;

/** `termsOf(n)` gives more fields of the nth job. Only Millrace takes them. */
export async function fill(subject, jobs, termsOf = undefined) {
  for (let first = 0; first < jobs; first += BATCH) {
    const numbers = Array.from({ length: Math.min(BATCH, jobs - first) }, (_, at) => first + at);
    await subject.addBatch(numbers.map(input), termsOf && numbers.map(termsOf));
  }
}

/** Counting takes CPU from the subject, so it is done less often while the end is far off. */
export async function untilSucceeded(subject, jobs) {
  const began = clock();
  for (let first; ; ) {
    const { succeeded, failed } = await subject.counts();
    if (failed > 0) throw new Error(`${failed} jobs failed`);
    if (succeeded >= jobs) return;
    first ??= succeeded;
    const timeLeft = succeeded > first ? ((jobs - succeeded) * (clock() - began)) / (succeeded - first) : 40;
    await sleep(Math.min(250, Math.max(5, timeLeft / 4)));
  }
}

export async function expectStored(subject, accepted) {
  const stored = subject.stored ? await subject.stored() : (await subject.counts()).all;
  if (stored < accepted) throw new Error(`${accepted} jobs were accepted, but only ${stored} are stored`);
}

export async function timed(work) {
  const start = clock();
  await work();
  return clock() - start;
}

export const perSecond = async (count, work) => (count * 1000) / (await timed(work));
