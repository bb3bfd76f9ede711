import { DataError } from "@millrace/sdk";
import { LongDecimal } from "@millrace/sdk/json";
import { compile } from "../../../../expressions/expression.ts";
import { nodesOf, type Syntax } from "../../../../expressions/syntax.ts";
import { type Codes, functionsFor, isLong } from "./functions.ts";
import { type Quick, quickOf, UNSURE } from "./quick.ts";

export interface Expression {
  quick: Quick | undefined;
  /** `variables` are its `$names`. A fault is a DataError. */
  evaluate(value: unknown, variables?: Record<string, unknown>): Promise<unknown>;
}

/** JSONata's codes for an operand or an argument of the wrong type. */
const NOT_A_NUMBER = /^(T200[129]|T2010|T041[02]|D1002)$/;

const UNCASTABLE = "D3030";

/** A copy as plain JSON, without what JSONata hangs on its lists. */
function copied(value: unknown, decimal: (long: LongDecimal) => unknown = (long) => long): unknown {
  if (typeof value === "number" && !Number.isFinite(value))
    throw new Error(`it gives ${value}. Does it divide by zero?`);
  if (value instanceof LongDecimal) return decimal(value);
  if (Array.isArray(value)) return Array.from(value, (item) => copied(item, decimal) ?? null);
  if (typeof value === "function" || Object(value)._jsonata_lambda || Object(value)._jsonata_function)
    throw new Error("it gives a function, and not a value. Call it, as in $now()");
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, copied(inner, decimal)]));
}

/** `&` spells its operands by itself, and would put a long number in quotes. `$string` is ours. */
function spellThroughString(syntax: Syntax): void {
  const spelled = (operand?: Syntax): Syntax | undefined =>
    operand?.type === "string" || operand?.procedure?.value === "string"
      ? operand
      : {
          type: "function",
          value: "(",
          procedure: { type: "variable", value: "string" },
          arguments: [operand as Syntax],
        };
  for (const node of nodesOf(syntax))
    if (node.type === "binary" && node.value === "&")
      Object.assign(node, { lhs: spelled(node.lhs), rhs: spelled(node.rhs) });
}

function faultOf(thrown: unknown, field: string): DataError {
  const { message, value, code } = thrown as { message: string; value?: unknown; code?: string };
  if (code === UNCASTABLE && typeof value === "string" && /^$|\d/.test(value)) {
    const mend =
      value === ""
        ? "For a field that may be empty, write `Name ? $number(Name) : 0`"
        : "For a decimal comma or grouped digits, give the column `type: number` in parse.columns";
    return new DataError(`${field}: ${message}. ${mend}`);
  }
  const long = isLong(value) ? `: ${value} has too many digits to calculate with` : "";
  return new DataError(`${field}: ${message}${long}`);
}

export function expressionOf(text: string, field: string, codes: Codes): Expression {
  const compiled = compile(text);
  const syntax = compiled.ast() as Syntax;
  spellThroughString(syntax);
  const quick = quickOf(syntax, codes);
  const [exact, rounding] = [functionsFor(codes, false), functionsFor(codes, true)];

  /** A long decimal keeps its digits unless the expression calculates with it. */
  async function run(value: unknown, variables?: Record<string, unknown>): Promise<unknown> {
    try {
      return await compiled.evaluate(value, { ...exact, ...variables });
    } catch (thrown) {
      if (!NOT_A_NUMBER.test(Object(thrown).code)) throw thrown;
      return compiled.evaluate(copied(value, Number), { ...rounding, ...(copied(variables, Number) as object) });
    }
  }

  return {
    quick,
    async evaluate(value, variables) {
      const known = quick ? quick(value) : UNSURE;
      if (known !== UNSURE) return known;
      try {
        return copied(await run(value, variables));
      } catch (thrown) {
        throw faultOf(thrown, field);
      }
    },
  };
}
