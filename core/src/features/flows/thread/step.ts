import { PermanentError } from "@millrace/sdk";
import { fillSlots, valueAt } from "../../../expressions/template.ts";
import { valueOfField } from "../../../runner/thread/fill-input.ts";
import type { Driver } from "../../../runner/thread/own-code.ts";
import { FOR_EACH, type StepDriver } from "../terms.ts";
import { scopeOf } from "./values.ts";

/** As JSONata casts it: nothing, null, 0, "" and an empty list or object are false. */
async function holds(when: string | boolean, scope: unknown): Promise<boolean> {
  const value = typeof when === "string" ? await valueOfField("when", when, scope) : when;
  return typeof value === "boolean" ? value : (await valueOfField("when", "=$boolean(value)", { value })) === true;
}

/** Works out a step's `when` and its input, before any extension sees the job. */
const step: Driver = async (input, job, next) => {
  const { when = true, barred } = job.terms.driver as StepDriver;
  // A retry may have put values in their place.
  const slots = (job.terms.slots ?? []).filter(([path, text]) => valueAt(input, path) === text);
  const scope = slots.length > 0 || typeof when === "string" ? await scopeOf(job) : undefined;
  if (!(await holds(when, scope))) return job.addEffect("stepSkipped", "null");
  if (barred && slots.length > 0) {
    throw new PermanentError(
      `${job.activity} is privileged, and this run holds data that is not an admin's. An admin can retry this job with values in place of its expressions, or grant the activity under \`privileged\` in its context.`,
    );
  }
  const field = job.activity === FOR_EACH ? "forEach" : "input";
  return next(await fillSlots(input, slots, (text, path) => valueOfField([field, ...path].join("."), text, scope)));
};

export default step;
