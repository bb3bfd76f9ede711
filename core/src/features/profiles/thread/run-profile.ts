/** The activity of a profile's job. */
import { PermanentError } from "@millrace/sdk";
import type { OwnActivity } from "../../../runner/thread/own-code.ts";
import { type Cargo, type Converted, type Order, PROFILES, SPOOLS } from "../protocol.ts";
import { callsOf } from "./calls.ts";
import { Courier } from "./deliver.ts";
import { dataFault } from "./fault.ts";
import { Meter } from "./meter.ts";
import { specOf } from "./plan.ts";
import { spool } from "./spool.ts";
import { targetsOf } from "./targets.ts";
import { betweenPhases, type Work } from "./work.ts";

function checkSize({ spec }: Work, { size, restartOf, replayOf }: Order): void {
  const { maxInputKb = Infinity } = spec.limits;
  if (size <= maxInputKb * 1024 || restartOf || replayOf) return;
  const sizes = `the input has ${Math.ceil(size / 1024)} KB (${size} bytes), and limits.maxInputKb allows ${maxInputKb} KB (${maxInputKb * 1024} bytes)`;
  throw dataFault("receive", {}, `${sizes}. It is backed up, and a restart ignores the limit.`);
}

/** A retry must send the very same bytes, so what will be sent is saved first. The rest can wait for the job's end. */
async function save({ job, calls }: Work, order: Order, made: Converted, input: number, sends: boolean): Promise<void> {
  const drafts = SPOOLS.some((name) => Object(made[name]).id !== undefined && Object(made[name]).id !== input);
  const passesThrough = Object(made.result).id === input;
  if (passesThrough && !order.awaited) return;
  if (drafts || (sends && !passesThrough)) await calls.saveConverted(made);
  else job.addEffect(PROFILES, JSON.stringify(made));
}

async function run(work: Work, order: Order, cargo: Cargo): Promise<void> {
  const { input, delivered = [] } = cargo;
  if (!input) throw new PermanentError("the job's backup has outlived its time, so there is nothing to run.");
  checkSize(work, order);
  const targets = targetsOf(work);

  let converted: Converted | undefined = cargo.converted;
  if (!converted) {
    // Phases 2, 3 and 5 run together, so the pauses between them stand before and after.
    await betweenPhases(work);
    converted = await spool(work, order, { ...cargo, input }, targets);
    await save(work, order, converted, input.id, targets.length > 0);
    const { rejected, parsed } = work.meter.counts;
    if (rejected > 0) work.job.log.warn(`${rejected} of ${parsed} records were rejected, and are set aside for replay`);
    await betweenPhases(work);
    await betweenPhases(work);
  }

  const courier = new Courier(work, order, converted, delivered);
  for (const [at, target] of targets.entries()) if (target.phase === "store") await courier.serve(target, at);
  await betweenPhases(work);
  for (const [at, target] of targets.entries()) if (target.phase === "deliver") await courier.serve(target, at);
}

const runProfile: OwnActivity = async (input, job, offers, extensions) => {
  const order = input as Order;
  const cargo: Cargo = JSON.parse(job.cargo ?? "{}");
  const spec = await specOf(job, order.profile, order.version);
  const meter = new Meter(job, cargo.converted?.report);
  let failed = true;
  try {
    await run(
      { job, offers, extensions, spec, meter, calls: callsOf(job), profile: order.profile, source: order },
      order,
      cargo,
    );
    failed = false;
  } finally {
    meter.stop(failed);
  }
  return meter.report();
};
export default runProfile;
