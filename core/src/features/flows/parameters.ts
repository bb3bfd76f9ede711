import { exactNumber } from "@millrace/sdk/json";

const TYPES = {
  string: ["a string", (value) => typeof value === "string"],
  number: ["a number", (value) => typeof value === "number" || typeof value === "bigint"],
  integer: ["a whole number", (value) => Number.isInteger(value) || typeof value === "bigint"],
  boolean: ["true or false", (value) => typeof value === "boolean"],
  array: ["a list", Array.isArray],
  object: ["an object", (value) => typeof value === "object" && !Array.isArray(value)],
} satisfies Record<string, [wanted: string, fits: (value: unknown) => boolean]>;

type ParameterType = keyof typeof TYPES;
export const PARAMETER_TYPES = Object.keys(TYPES) as [ParameterType, ...ParameterType[]];

export type Declared = Record<string, { type?: ParameterType; default?: unknown; required?: boolean }>;
export type Parameters = Record<string, unknown>;

export interface Leeway {
  /** Those whose values are not known yet. */
  open?: string[];
  /** Those that a rule adds. They need not be declared, and their digits may stand for a number. */
  offered?: string[];
}

const MOST_FAULTS = 20;

/** What is wrong with a value for a parameter of this type, if anything. */
export function typeFault(type: ParameterType | undefined, value: unknown): string | undefined {
  if (type === undefined || value === undefined || value === null || TYPES[type][1](value)) return undefined;
  return `must be ${TYPES[type][0]}, not ${Object.values(TYPES).find(([, fits]) => fits(value))?.[0]}`;
}

/** Applies the defaults to a flow's input, in which null counts as not given. The faults name fields of `input`. */
export function readParameters(
  declared: Declared,
  input: unknown,
  { open = [], offered = [] }: Leeway = {},
): { parameters: Parameters; faults: { field: string; message: string }[] } {
  const notAnObject = typeFault("object", input);
  if (notAnObject) return { parameters: {}, faults: [{ field: "input", message: notAnObject }] };

  const values = new Map(Object.entries(input ?? {}));
  const faults = new Map<string, string>();
  const names = Object.keys(declared).join(", ") || "none; declare them under `parameters`";
  for (const name of values.keys()) {
    if (!Object.hasOwn(declared, name) && !offered.includes(name))
      faults.set(name, `is not a parameter of the flow. Its parameters are: ${names}.`);
  }
  for (const [name, { type, default: otherwise, required = otherwise === undefined }] of Object.entries(declared)) {
    if (open.includes(name)) continue;
    const given = values.get(name) ?? otherwise;
    const value = offered.includes(name) && (type === "number" || type === "integer") ? asNumber(given) : given;
    const fault = value === undefined && required ? "is required" : typeFault(type, value);
    if (fault) faults.set(name, fault);
    if (value === undefined) values.delete(name);
    else values.set(name, value);
  }
  return {
    parameters: Object.fromEntries(values),
    faults: [...faults]
      .slice(0, MOST_FAULTS)
      .map(([name, message]) => ({ field: `input.${name.slice(0, 100)}`, message })),
  };
}

function asNumber(value: unknown): unknown {
  if (typeof value !== "string" || !/^-?\d{1,100}(\.\d+)?$/.test(value)) return value;
  return value.includes(".") ? Number(value) : exactNumber(String(BigInt(value)));
}
