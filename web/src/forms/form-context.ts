import { ownField } from "@millrace/sdk/json";
import { type ComponentType, createContext } from "preact";
import { useContext } from "preact/hooks";
import { type Api, Refusal } from "../api/client.ts";
import type { Schema } from "./schema.ts";

/** A field that the schema names, a place in a list, or a name that the user gave in a record. */
type Step = string | number | { key: string };
export type Path = Step[];

export const keyOf = (step: Step): string => (typeof step === "object" ? step.key : String(step));

export interface FieldProps {
  schema: Schema;
  path: Path;
  label: string;
  required: boolean;
  value: unknown;
  /** Undefined leaves the field out. */
  onChange(value: unknown): void;
}

export interface Fault {
  field: string;
  message: string;
}

/**
 * How a form differs from what its schema alone gives. A key is the end of a field's path, less the places in lists
 * and records: `retry.attempts`, or just `attempts`. The longest that fits counts.
 */
export interface FormOptions {
  /** Also those of choices and variants, as `overlap=skip`, and of a menu of variants, as `task?`.
   * A field with none has its own name, in words. */
  labels?: Record<string, string>;
  /** In the place of the schema's descriptions. */
  hints?: Record<string, string>;
  /** Controls of your own. */
  widgets?: Record<string, ComponentType<FieldProps>>;
  /** Names that a text field offers, loaded when it gets the focus. */
  suggestions?: Record<string, (api: Api) => Promise<string[]>>;
}

export interface Form extends FormOptions {
  /** What `$ref` points into. */
  root: Schema;
  /** The whole value, for a widget that depends on other fields. */
  whole: unknown;
  faults: Fault[];
}

export const FormContext = createContext<Form>({ root: {}, whole: undefined, faults: [] });

export const useForm = (): Form => useContext(FormContext);

/** The part of a value at these keys. */
export const partAt = (value: unknown, keys: string[]): unknown =>
  keys.reduce((part, key) => ownField(Object(part), key), value);

export function lookUp<Value>(table: Record<string, Value> | undefined, path: Path, suffix = ""): Value | undefined {
  const keys = path.filter((key) => typeof key === "string");
  return keys
    .map((_, from) => ownField(table, keys.slice(from).join(".") + suffix))
    .find((found) => found !== undefined);
}

/** The faults that the node found at fields. With `below`, those in that field, as seen from it. */
export function faultsOf(error: Error | undefined, below?: string): Fault[] {
  const faults = (error instanceof Refusal && error.problem.errors) || [];
  return below ? faultsBelow(faults, below) : faults;
}

export function faultsBelow(faults: Fault[], below: string): Fault[] {
  return faults.flatMap(({ field, message }) =>
    `${field}.`.startsWith(`${below}.`) ? { field: field.slice(below.length + 1), message } : [],
  );
}

/** "Initial delay" from `initialDelay`. */
export const inWords = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])(?![A-Z])/g, (_, before, capital) => `${before} ${capital.toLowerCase()}`)
    .replaceAll("_", " ")
    .replace(/\b(api|url|uri|sql|tls|ssl|http|json|xml|csv|[kmg]b)\b/g, (short) => short.toUpperCase())
    .replace(/^./, (first) => first.toUpperCase());
