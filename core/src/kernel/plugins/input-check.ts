import { Ajv2020, type ErrorObject } from "ajv/dist/2020.js";
import { type FieldFault, Refusal } from "../refusal.ts";
import { chooseByTags } from "./tagged-unions.ts";

/** Patterns come without their flags; only those with Unicode escapes need one. */
const regExp = Object.assign((pattern: string) => new RegExp(pattern, /\\[pPu]\{/.test(pattern) ? "u" : ""), {
  code: "RegExp",
});

/** Checks a job's input, given both parsed and as JSON, and throws a Refusal that names the field. */
export type InputCheck = (input: unknown, json: string) => void;

export function compileInputCheck(schema: Record<string, unknown>): InputCheck {
  const ajv = new Ajv2020({
    strict: false,
    logger: false,
    meta: false,
    validateSchema: false,
    ownProperties: true,
    multipleOfPrecision: 6,
    // Other formats come with a pattern, or are left to the activity's own schema.
    formats: { uri: (text: string) => URL.canParse(text) },
    code: { regExp },
  });
  const validate = ajv.compile(chooseByTags(schema));
  return (input, json) => {
    // Ajv knows no bigints, so it gets a copy in which they are rounded.
    if (validate(/\d{16}/.test(json) ? JSON.parse(json) : input)) return;
    throw Refusal.invalid(...deepest((validate.errors ?? []).map(faultOf)).slice(0, 10));
  };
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
      return { field: at(params.additionalProperty), message: "is not a field of this activity's input" };
    case "enum":
      return { field: at(), message: `must be one of ${JSON.stringify(params.allowedValues)}` };
    case "const":
      return { field: at(), message: `must be ${JSON.stringify(params.allowedValue)}` };
    default:
      return { field: at(), message };
  }
}
