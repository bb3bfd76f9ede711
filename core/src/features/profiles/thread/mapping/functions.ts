/** What a mapping's expressions have besides JSONata's own functions. */
import { DataError } from "@millrace/sdk";
import { exactNumber, LongDecimal, stringifyJson } from "@millrace/sdk/json";
import { compile } from "../../../../expressions/expression.ts";
import type { ProfileSpec } from "../../spec.ts";

export type Codes = NonNullable<ProfileSpec["codes"]>;

const DECIMAL = /^-?\d+(\.\d+)?$/;

export const isLong = (value: unknown): value is bigint | LongDecimal =>
  typeof value === "bigint" || value instanceof LongDecimal;

/** The number that plain digits spell, with all of them kept. Nothing for any other value. */
export function numberIn(value: unknown): number | bigint | LongDecimal | undefined {
  if (typeof value !== "string" || !DECIMAL.test(value)) return undefined;
  return value.length < 16 ? Number(value) : exactNumber(value.replace(/^(-?)0+(?=\d)/, "$1"));
}

/** `$code(table, key, otherwise?)`. No key gives nothing, as JSONata's own functions do. */
function lookUpCode(codes: Codes, table: unknown, key: unknown, otherwise?: unknown): unknown {
  if (typeof table !== "string" || !Object.hasOwn(codes, table))
    throw new DataError(`the profile has no code table ${stringifyJson(table).slice(0, 100)}`);
  if (key === undefined) return otherwise;
  const entries = codes[table] as Codes[string];
  const text = typeof key === "object" && !isLong(key) ? stringifyJson(key) : String(key);
  if (Object.hasOwn(entries, text)) return entries[text];
  if (otherwise !== undefined) return otherwise;
  throw new DataError(
    `the code table "${table}" has no ${JSON.stringify(text.slice(0, 100))}. Add it, or give $code a default`,
  );
}

const builtIn = (name: string, value: unknown, more?: unknown): Promise<unknown> =>
  compile(more === undefined ? `=$${name}($value)` : `=$${name}($value, $more)`).evaluate(null, { value, more });

type Focus = { input: unknown };

/** With `rounding`, `$number` gives a long decimal as the nearest double. */
export function functionsFor(codes: Codes, rounding: boolean): Record<string, unknown> {
  const $number = function (this: Focus, ...given: unknown[]) {
    const value = given.length === 0 ? this.input : given[0];
    const number = isLong(value) ? value : numberIn(value);
    if (number === undefined) return builtIn("number", value);
    return rounding && number instanceof LongDecimal ? Number(number) : number;
  };
  const $string = function (this: Focus, ...given: unknown[]) {
    const value = given.length === 0 ? this.input : given[0];
    if (typeof value === "string" || value === undefined) return value;
    return isLong(value) ? String(value) : builtIn("string", value, given[1]);
  };
  // `$map` and its like pass as many arguments as a function's length says.
  for (const each of [$number, $string]) Object.defineProperty(each, "length", { value: 1 });
  return {
    number: $number,
    string: $string,
    code: (table: unknown, key: unknown, otherwise: unknown) => lookUpCode(codes, table, key, otherwise),
    abort(message: unknown = "the mapping was aborted") {
      throw new DataError(typeof message === "string" ? message : stringifyJson(message));
    },
  };
}
