import { createRequire } from "node:module";
import { parseJson, stringifyJson } from "@millrace/sdk/json";
import type jsonata from "jsonata";

const LONGEST = 20_000;
/** A loop that never ends is stopped by its job's timeout; recursion would use up the memory first. */
const GUARDS = { stack: 2000, sequence: 10_000_000 };
const MOST_COMPILED = 1000;

const compiled = new Map<string, jsonata.Expression>();

/** JSONata throws plain objects. The position counts from the `=`. */
function faultOf(thrown: unknown): Error {
  if (thrown instanceof Error && !("position" in thrown)) return thrown;
  const { message, position } = thrown as jsonata.JsonataError;
  return new Error(position === undefined ? message : `${message} (at character ${position + 1})`);
}

/** `text` begins with `=`. Throws if it is not JSONata. */
export function compile(text: string): jsonata.Expression {
  let expression = compiled.get(text);
  if (expression) return expression;
  if (text.length > LONGEST) throw new Error(`an expression may have ${LONGEST} characters`);
  // Many nodes never meet an expression.
  const parse = createRequire(import.meta.url)("jsonata") as typeof jsonata;
  try {
    expression = parse(text.startsWith("==") ? JSON.stringify(text.slice(1)) : text.slice(1), GUARDS);
  } catch (thrown) {
    throw faultOf(thrown);
  }
  if (compiled.size >= MOST_COMPILED) compiled.clear();
  compiled.set(text, expression);
  return expression;
}

/** The value as plain JSON, or undefined if nothing matches. `bindings` are the expression's `$names`. */
export async function evaluate(text: string, scope: unknown, bindings?: Record<string, unknown>): Promise<unknown> {
  const value: unknown = await compile(text)
    .evaluate(scope, bindings)
    .catch((thrown) => Promise.reject(faultOf(thrown)));
  return typeof value === "object" && value !== null ? parseJson(stringifyJson(value)) : value;
}
