/**
 * What a step's work adds to its job (children, mail, runs of flows) is committed only with the job's success, while the
 * step is saved at once. So that a retry which skips the work does not lose them, they are saved with the step.
 */
import { AsyncLocalStorage } from "node:async_hooks";
import { parseJson, stringifyJson } from "../json.ts";

/** An effect has the name of its feature, and a child has none. */
export type Addition = [effect: string | null, json: string];

/** The steps whose work is running, the outermost first. */
const within = new AsyncLocalStorage<{ job: object; additions: Addition[] }[]>();

export function collecting<Result>(job: object, additions: Addition[], work: () => Result): Result {
  return within.run([...(within.getStore() ?? []), { job, additions }], work);
}

export function noteAddition(job: object, addition: Addition): void {
  for (const step of within.getStore() ?? []) if (step.job === job) step.additions.push(addition);
}

/** Not as strings inside strings, where a secret would no longer be recognised. */
export const writeAdditions = (additions: Addition[]): string =>
  `[${additions.map(([effect, json]) => `[${JSON.stringify(effect)},${json}]`)}]`;

export const readAdditions = (json: string): Addition[] =>
  (parseJson(json) as [string | null, unknown][]).map(([effect, value]) => [effect, stringifyJson(value)]);
