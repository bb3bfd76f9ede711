/**
 * JSONata awaits a promise for each node of an expression, which is too slow for millions of records. The commonest
 * expressions become plain functions here. These know only the ordinary cases, and leave any other to JSONata.
 */
import { isFields } from "@millrace/sdk/json";
import type { Syntax } from "../../../../expressions/syntax.ts";
import { type Codes, isLong, numberIn } from "./functions.ts";

/** The answer of a quick function that does not know. */
export const UNSURE = Symbol("unsure");
export type Quick = (value: unknown) => unknown;

/** Any other key, such as a predicate, changes what a node means. */
const PLAIN = new Set(
  "type value position steps lhs rhs expressions condition then else procedure arguments name".split(" "),
);
const isPlain = (node: Syntax): boolean =>
  Object.entries(node).every(([key, part]) => PLAIN.has(key) || part === undefined);

const isScalar = (value: unknown): boolean => typeof value !== "object" || value === null || isLong(value);
const finite = (number: number): unknown => (Number.isFinite(number) ? number : UNSURE);

function textOf(value: unknown): string | typeof UNSURE {
  if (typeof value === "string") return value;
  return isLong(value) || (Number.isInteger(value) && Math.abs(value as number) < 1e15) ? String(value) : UNSURE;
}

type Operator = (left: never, right: never) => unknown;
const onBoth =
  (types: string[], operate: Operator) =>
  (left: unknown, right: unknown): unknown =>
    typeof left === typeof right && types.includes(typeof left) ? operate(left as never, right as never) : UNSURE;
const arithmetic = (operate: (left: number, right: number) => number) => (left: unknown, right: unknown) =>
  typeof left === "number" && typeof right === "number" ? finite(operate(left, right)) : UNSURE;
const ORDERED = ["number", "string"];

const OPERATORS = new Map<unknown, (left: unknown, right: unknown) => unknown>([
  ["+", arithmetic((left, right) => left + right)],
  ["-", arithmetic((left, right) => left - right)],
  ["*", arithmetic((left, right) => left * right)],
  ["/", arithmetic((left, right) => left / right)],
  ["=", onBoth([...ORDERED, "boolean"], (left, right) => left === right)],
  ["!=", onBoth([...ORDERED, "boolean"], (left, right) => left !== right)],
  ["<", onBoth(ORDERED, (left, right) => left < right)],
  ["<=", onBoth(ORDERED, (left, right) => left <= right)],
  [">", onBoth(ORDERED, (left, right) => left > right)],
  [">=", onBoth(ORDERED, (left, right) => left >= right)],
  ["and", onBoth(["boolean"], (left, right) => left && right)],
  ["or", onBoth(["boolean"], (left, right) => left || right)],
  [
    "&",
    (left, right) => {
      const [first, second] = [left === undefined ? "" : textOf(left), right === undefined ? "" : textOf(right)];
      return typeof first === "string" && typeof second === "string" ? first + second : UNSURE;
    },
  ],
]);

const onText = (change: (text: string) => string) => (value: unknown) =>
  typeof value === "string" ? change(value) : UNSURE;

const FUNCTIONS = new Map<unknown, Quick>([
  ["number", (value) => (typeof value === "number" ? value : (numberIn(value) ?? UNSURE))],
  ["string", textOf],
  ["uppercase", onText((text) => text.toUpperCase())],
  ["lowercase", onText((text) => text.toLowerCase())],
]);

function pathOf(names: string[]): Quick {
  return (start) => {
    let value = start;
    for (const name of names) {
      if (!isFields(value)) return UNSURE;
      value = Object.hasOwn(value, name) ? value[name] : UNSURE;
    }
    return isScalar(value) ? value : UNSURE;
  };
}

function callOf({ procedure, arguments: given = [] }: Syntax, codes: Codes): Quick | undefined {
  if (procedure?.type !== "variable" || !isPlain(procedure)) return undefined;
  const [first, second] = given.map((each) => quickOf(each, codes));
  const call = FUNCTIONS.get(procedure.value);
  if (call && first && given.length === 1) return (value) => call(first(value));
  const table = given[0]?.type === "string" && first ? (given[0].value as string) : undefined;
  if (procedure.value !== "code" || table === undefined || !second || given.length !== 2) return undefined;
  const entries = new Map(Object.entries(Object.hasOwn(codes, table) ? (codes[table] as object) : {}));
  return (value) => {
    const found = entries.get(textOf(second(value)) as string);
    return found !== undefined && isScalar(found) ? found : UNSURE;
  };
}

/** Nothing if the expression has a part that only JSONata knows. */
export function quickOf(node: Syntax | undefined, codes: Codes): Quick | undefined {
  if (!node || !isPlain(node)) return undefined;
  switch (node.type) {
    case "string":
    case "number":
    case "value":
      return () => node.value;
    case "path": {
      const steps = node.steps ?? [];
      const simple = steps.every((step) => step.type === "name" && isPlain(step));
      return simple ? pathOf(steps.map(({ value }) => value as string)) : undefined;
    }
    case "block":
      return node.expressions?.length === 1 ? quickOf(node.expressions[0], codes) : undefined;
    case "binary": {
      const [operate, left, right] = [OPERATORS.get(node.value), quickOf(node.lhs, codes), quickOf(node.rhs, codes)];
      return operate && left && right && ((value) => operate(left(value), right(value)));
    }
    case "condition": {
      const [holds, ifSo, ifNot] = [node.condition, node.then, node.else].map((part) => quickOf(part, codes));
      if (!holds || !ifSo || !ifNot) return undefined;
      return (value) => {
        const verdict = holds(value);
        return typeof verdict === "boolean" ? (verdict ? ifSo : ifNot)(value) : UNSURE;
      };
    }
    case "function":
      return callOf(node, codes);
    default:
      return undefined;
  }
}
