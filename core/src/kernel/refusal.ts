import { closest, distance } from "fastest-levenshtein";
import { z } from "zod";

export interface FieldFault {
  field: string;
  message: string;
}

export type RefusalKind =
  | "unreadable"
  | "unauthorized"
  | "forbidden"
  | "not-found"
  | "conflict"
  | "stale"
  | "too-large"
  | "too-many"
  | "unsupported"
  | "invalid";

/** A caller's mistake, as opposed to a failure of ours. */
export class Refusal extends Error {
  readonly kind: RefusalKind;
  readonly faults: FieldFault[];

  constructor(kind: RefusalKind, message: string, faults: FieldFault[] = []) {
    super(message);
    this.kind = kind;
    this.faults = faults;
  }

  static invalid(...faults: FieldFault[]): Refusal {
    return Refusal.ofFields("invalid", faults);
  }

  static forbidden(fault: FieldFault): Refusal {
    return Refusal.ofFields("forbidden", [fault]);
  }

  static ofFields(kind: RefusalKind, faults: FieldFault[]): Refusal {
    const sentences = faults.map(({ field, message }) => (field ? `${field}: ${message}` : message));
    return new Refusal(kind, sentences.join("; "), faults);
  }

  /** The same faults, for a value that is a part of a larger one. */
  within(field: string): Refusal {
    const faults = this.faults.map((fault) => ({ ...fault, field: fault.field ? `${field}.${fault.field}` : field }));
    return Refusal.ofFields(this.kind, faults);
  }
}

export function refuse(field: string, message: string): never {
  throw Refusal.invalid({ field, message });
}

/** Does the work, and puts the fields that it refuses below `field`. */
export function within<Result>(field: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof Refusal ? error.within(field) : error;
  }
}

/** The same request may succeed after `seconds`. */
export class TooMany extends Refusal {
  readonly seconds: number;

  constructor(message: string, seconds: number) {
    super("too-many", message);
    this.seconds = seconds;
  }
}

export const quote = (text: string): string => JSON.stringify(text.length > 100 ? `${text.slice(0, 100)}…` : text);

/** `"standrd" is unknown. Did you mean "standard"?` */
export function unknownName(name: string, known: Iterable<string>, otherwise: string): string {
  const typed = name.slice(0, 200).toLowerCase();
  const bySmallLetters = new Map([...known].map((each) => [each.toLowerCase(), each]));
  const names = [...bySmallLetters.keys()];
  const nearest = closest(typed, names) as string | undefined;
  // Any two words of two letters are that near.
  const most = Math.min(typed.length - 1, Math.max(2, typed.length / 4));
  const near = nearest !== undefined && distance(typed, nearest) <= most;
  const meant = near ? nearest : names.find((each) => each.endsWith(`.${typed}`));
  return `${quote(name)} is unknown. ${meant ? `Did you mean "${bySmallLetters.get(meant)}"?` : otherwise}`;
}

const MOST_FAULTS = 20;

/** What a key of the value is called. */
type Part = "field" | "parameter";

export function parseOrRefuse<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  part: Part = "field",
): z.output<Schema> {
  const quick = schema.safeParse(value);
  if (quick.success) return quick.data;
  const { error = quick.error } = schema.safeParse(value, { error: (issue) => inPlainWords(issue, part) });
  const faults = error.issues.slice(0, MOST_FAULTS).map((issue) => {
    const path = issue.code === "unrecognized_keys" ? [...issue.path, issue.keys[0]?.slice(0, 100)] : issue.path;
    return { field: path.join("."), message: issue.message };
  });
  // One a field: the last check is the narrowest.
  throw Refusal.invalid(...new Map(faults.map((fault) => [fault.field, fault])).values());
}

const TYPES: Record<string, string> = {
  int: "a whole number",
  array: "a list",
  object: "an object",
  record: "an object",
  boolean: "true or false",
};

function inPlainWords(issue: z.core.$ZodRawIssue, part: Part): string | undefined {
  switch (issue.code) {
    case "invalid_type": {
      const wanted = TYPES[issue.expected] ?? `a ${issue.expected}`;
      if (!issue.path?.length) return `${wanted} is expected, not ${described(issue.input)}`;
      if (issue.input === undefined) return "is required";
      if (typeof issue.input === "bigint" && issue.expected === "number") return "is out of range";
      return `must be ${wanted}, not ${described(issue.input)}`;
    }
    case "invalid_value":
      return `must be one of: ${issue.values.join(", ")}`;
    case "too_small":
      return bound("least", issue.minimum, issue.origin);
    case "too_big":
      return bound("most", issue.maximum, issue.origin);
    case "unrecognized_keys": {
      const fields = Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {});
      const otherwise =
        fields.length > 0 ? `The ${part}s are: ${fields.join(", ")}.` : "Leave it out: none is taken here.";
      return `the ${part} ${unknownName(issue.keys[0] ?? "", fields, otherwise)}`;
    }
    default:
      return undefined;
  }
}

/** What is said of a value past a bound. `origin` is its type. */
export function bound(side: "least" | "most", limit: number | bigint, origin: string): string {
  if (side === "least" && limit === 1 && origin === "string") return "must not be empty";
  const unit = origin === "string" ? "characters" : origin === "array" && "items";
  return unit ? `must have at ${side} ${limit} ${unit}` : `must be at ${side} ${limit}`;
}

function described(value: unknown): string {
  if (value === undefined) return "an empty body";
  if (typeof value === "string") return quote(value);
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "a list" : "an object";
  return String(value).slice(0, 100);
}

/** A list whose items are read only up to its limit: describing millions of faulty ones would stall the node. */
export function shortList<Item extends z.ZodType>(item: Item, most: number) {
  const cutShort = (value: unknown): unknown => (Array.isArray(value) ? value.slice(0, most + 1) : value);
  return z.preprocess(cutShort, z.array(item).max(most));
}
