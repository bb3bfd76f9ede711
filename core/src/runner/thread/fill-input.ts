import { PermanentError } from "@millrace/sdk";
import { fillSlots } from "../../expressions/template.ts";
import type { RunningJob } from "./job.ts";

/** Evaluates one expression of a definition. A fault breaks the job, and names the field. */
export async function valueOfField(field: string, text: string, scope: unknown): Promise<unknown> {
  const { evaluate } = await import("../../expressions/expression.ts");
  return evaluate(text, scope).catch(({ message }: Error) => {
    throw new PermanentError(`${field}: the expression ${JSON.stringify(text.slice(0, 200))} failed: ${message}`);
  });
}

/**
 * Evaluates the expressions in a job's input. Its secrets have been filled in before, so no expression can name one.
 */
export function fillInput(input: unknown, { terms }: RunningJob, more?: Record<string, unknown>): Promise<unknown> {
  const scope = { ...terms.occurrence, ...terms.scope, ...more };
  return fillSlots(input, terms.slots ?? [], (text, path) => valueOfField(["input", ...path].join("."), text, scope));
}
