import { PATTERN_ERRORS_KEYWORD } from "@millrace/sdk";
import { compilePattern } from "@millrace/sdk/folder";
import { Ajv2020, type ErrorObject, type ValidateFunction } from "ajv/dist/2020.js";
import type { Path } from "../../expressions/template.ts";
import { bound, type FieldFault, Refusal } from "../refusal.ts";
import { chooseByTags } from "./tagged-unions.ts";

/** Patterns come without their flags; only those with Unicode escapes need one. */
const regExp = Object.assign((pattern: string) => new RegExp(pattern, /\\[pPu]\{/.test(pattern) ? "u" : ""), {
  code: "RegExp",
});

export const NOT_A_FIELD = "is not a field of this activity's input";

/** Checks a job's input, given both parsed and as JSON, and throws a Refusal that names the field. `open` paths pass. */
export type InputCheck = (input: unknown, json: string, open?: Path[]) => void;

/** Written out, it is found ten times as fast. */
const SIXTEEN_DIGITS = new RegExp("\\d".repeat(16));

const NAME_PATTERN = "millrace-name-pattern";

function isNamePattern(text: string): boolean {
  try {
    return Boolean(compilePattern(text));
  } catch {
    return false;
  }
}

/** The formats whose patterns are too long to tell anyone what is wanted. */
const IN_WORDS = new Map([
  ["date", "a date, such as 2027-01-31"],
  ["date-time", "a date and time, such as 2027-01-31T09:30:00Z"],
  ["duration", "an ISO 8601 duration, such as PT30M"],
  ["email", "a mail address"],
  ["uuid", "a UUID"],
  ["ipv4", "an IPv4 address"],
  ["ipv6", "an IPv6 address"],
  ["base64", "base64"],
]);

/** Gives errors the words that the schema has for their patterns, or else those of their formats. */
function explained(errors: ErrorObject[], schema: Record<string, unknown>): ErrorObject[] {
  const words = new Map<string, string>();
  JSON.stringify(schema, (key, part) => {
    if (key === PATTERN_ERRORS_KEYWORD)
      for (const [text, message] of Object.entries(part)) words.set(text, String(message));
    if (typeof part?.pattern === "string" && IN_WORDS.has(part.format) && !words.has(part.pattern))
      words.set(part.pattern, `must be ${IN_WORDS.get(part.format)}`);
    return part;
  });
  return errors.map((error) => ({ ...error, message: words.get(error.params.pattern) ?? error.message }));
}

function compile(schema: Record<string, unknown>, allErrors: boolean): ValidateFunction {
  const ajv = new Ajv2020({
    allErrors,
    strict: false,
    logger: false,
    meta: false,
    validateSchema: false,
    ownProperties: true,
    multipleOfPrecision: 6,
    // Other formats come with a pattern, or are left to the activity's own schema.
    formats: { uri: (text: string) => URL.canParse(text), [NAME_PATTERN]: isNamePattern },
    code: { regExp },
  });
  return ajv.compile(chooseByTags(schema));
}

export function compileInputCheck(schema: Record<string, unknown>): InputCheck {
  const toFirstFault = compile(schema, false);
  let toTheEnd: ValidateFunction | undefined;
  return (input, json, open = []) => {
    if (open.length > 0) toTheEnd ??= compile(schema, true);
    const validate = (open.length > 0 && toTheEnd) || toFirstFault;
    // Ajv knows no bigints, so it gets a copy in which they are rounded.
    if (validate(SIXTEEN_DIGITS.test(json) ? JSON.parse(json) : input)) return;
    const errors = certain(explained(validate.errors ?? [], schema), open);
    if (errors.length > 0) throw Refusal.invalid(...deepest(telling(errors).map(faultOf)).slice(0, 10));
  };
}

const CHOICES = ["anyOf", "oneOf", "if", "not", "contains", "uniqueItems"];
const isWithin = (field: string, outer: string): boolean => field === outer || field.startsWith(`${outer}.`);

/** The errors that stand whatever comes to be at the open paths. A choice that may depend on one is open as a whole. */
function certain(errors: ErrorObject[], open: Path[]): ErrorObject[] {
  const fields = open.map((path) => ["input", ...path].join("."));
  const choices = errors.filter(({ keyword }) => CHOICES.includes(keyword)).map((error) => faultOf(error).field);
  const unknown = [...fields, ...choices.filter((choice) => fields.some((field) => isWithin(field, choice)))];
  return errors.filter((error) => {
    const { field } = faultOf(error);
    // No value mends a field that the activity does not have.
    if (error.keyword === "additionalProperties" && !choices.some((choice) => isWithin(field, choice))) return true;
    return !unknown.some((outer) => isWithin(field, outer));
  });
}

/** That a union failed, and that a value is not of its other branches' types, is said only if nothing else is. */
function telling(errors: ErrorObject[]): ErrorObject[] {
  const isVague = ({ keyword }: ErrorObject): boolean => ["anyOf", "oneOf", "type"].includes(keyword);
  const explained = new Set(errors.flatMap((error) => (isVague(error) ? [] : error.instancePath)));
  return errors.filter((error) => !isVague(error) || !explained.has(error.instancePath));
}

/** There are several faults only when a union fails, and the branch that got furthest is the one that was meant. */
function deepest(faults: FieldFault[]): FieldFault[] {
  const depthOf = ({ field }: FieldFault): number => field.split(".").length;
  const depth = faults.reduce((most, fault) => Math.max(most, depthOf(fault)), 0);
  return faults.filter((fault) => depthOf(fault) === depth);
}

function faultOf({ instancePath, keyword, params, message = "is not valid" }: ErrorObject): FieldFault {
  const steps = instancePath
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  const at = (...more: string[]): string => ["input", ...steps, ...more].map((step) => step.slice(0, 100)).join(".");
  switch (keyword) {
    case "required":
      return { field: at(params.missingProperty), message: "is required" };
    case "additionalProperties":
      return { field: at(params.additionalProperty), message: NOT_A_FIELD };
    case "minLength":
    case "maxLength":
    case "minItems":
    case "maxItems": {
      const side = keyword.startsWith("min") ? "least" : "most";
      return { field: at(), message: bound(side, params.limit, keyword.endsWith("Items") ? "array" : "string") };
    }
    case "enum":
      return { field: at(), message: `must be one of ${JSON.stringify(params.allowedValues)}` };
    case "format":
      if (params.format !== NAME_PATTERN) return { field: at(), message };
      return {
        field: at(),
        message: "must be a regular expression, such as .*\\.csv, with no look-around or back-reference",
      };
    case "const":
      return { field: at(), message: `must be ${JSON.stringify(params.allowedValue)}` };
    default:
      return { field: at(), message };
  }
}
