import { closest, distance } from "fastest-levenshtein";
import type { z } from "zod";

export interface FieldFault {
  field: string;
  message: string;
}

export type RefusalKind = "unreadable" | "unauthorized" | "not-found" | "conflict" | "stale" | "too-large" | "invalid";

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
    const sentences = faults.map(({ field, message }) => (field ? `${field}: ${message}` : message));
    return new Refusal("invalid", sentences.join("; "), faults);
  }

  /** The same faults, for a value that is a part of a larger one. */
  within(field: string): Refusal {
    return Refusal.invalid(
      ...this.faults.map((fault) => ({ ...fault, field: fault.field ? `${field}.${fault.field}` : field })),
    );
  }
}

export const quote = (text: string): string => JSON.stringify(text.length > 100 ? `${text.slice(0, 100)}…` : text);

/** `"standrd" is unknown. Did you mean "standard"?` */
export function unknownName(name: string, known: Iterable<string>, otherwise: string): string {
  const typed = name.slice(0, 200);
  const nearest = closest(typed, [...known]) as string | undefined;
  const near =
    nearest !== undefined && distance(typed.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, typed.length / 4);
  return `${quote(name)} is unknown. ${near ? `Did you mean "${nearest}"?` : otherwise}`;
}

const MOST_FAULTS = 20;

export function parseOrRefuse<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const quick = schema.safeParse(value);
  if (quick.success) return quick.data;
  const { error = quick.error } = schema.safeParse(value, { error: inPlainWords });
  const faults = error.issues.slice(0, MOST_FAULTS).map((issue) => {
    const path = issue.code === "unrecognized_keys" ? [...issue.path, issue.keys[0]?.slice(0, 100)] : issue.path;
    return { field: path.join("."), message: issue.message };
  });
  throw Refusal.invalid(...faults);
}

function inPlainWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "invalid_type" && issue.input === undefined) return "is required";
  if (issue.code !== "unrecognized_keys") return undefined;
  const fields = Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {});
  return `the field ${unknownName(issue.keys[0] ?? "", fields, `The fields are: ${fields.join(", ") || "none"}.`)}`;
}
