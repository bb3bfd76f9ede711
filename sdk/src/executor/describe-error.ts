import { inspect } from "node:util";
import type { JobError } from "../api.ts";
import { redactText } from "./secrets.ts";

const LONGEST = { message: 8000, stack: 16_000 };

/** All text that leaves a thread comes through here. Secrets go first, since the cut could halve one. */
export function shorten(given: string, length: number): string {
  const text = redactText(given);
  return text.length <= length ? text : `${text.slice(0, length)}… (${text.length - length} more characters)`;
}

/** Anything that was thrown, in a form that can be stored. The stack includes the causes. */
export function describeError(thrown: unknown, prefix = ""): JobError {
  try {
    if (typeof thrown === "string") return { message: prefix + shorten(thrown, LONGEST.message) };
    const { message, name, stack } = Object(thrown) as Partial<Error>;
    return {
      message: prefix + shorten(typeof message === "string" && message ? message : inspect(thrown), LONGEST.message),
      name: typeof name === "string" ? shorten(name, 200) : undefined,
      stack: typeof stack === "string" ? shorten(stackWithCauses(thrown as Error), LONGEST.stack) : undefined,
    };
  } catch {
    return { message: `${prefix}a value that throws when it is read` };
  }
}

/** An error's other properties are left out: those of HTTP clients, for one, hold the request's credentials. */
function stackWithCauses(error: Error, depth = 0): string {
  const stack = String(error.stack ?? error);
  return error.cause && depth < 5 ? `${stack}\nCaused by: ${stackWithCauses(error.cause as Error, depth + 1)}` : stack;
}
