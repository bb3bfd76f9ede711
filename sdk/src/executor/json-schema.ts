import { type InputSchema, REACH_KEYWORD, SECRET_KEYWORD } from "../index.ts";
import { PATTERN_ERRORS_KEYWORD } from "../pattern-errors.ts";
import { marksSecrets, takingReferences } from "./secret-schema.ts";

export function jsonSchemaOf(schema: InputSchema): Record<string, unknown> {
  const { jsonSchema, vendor } = schema["~standard"];
  function override(part: Part): void {
    neverStricter(part, secretsWithin);
    explainPatterns(part);
  }
  const secretsWithin =
    vendor === "zod" &&
    marksSecrets(jsonSchema.input({ target: "draft-2020-12", libraryOptions: { unrepresentable: "any" } }));
  const libraryOptions = vendor === "zod" ? { unrepresentable: "any", override } : undefined;
  const exported = jsonSchema.input({ target: "draft-2020-12", libraryOptions });
  return marksSecrets(exported) ? takingReferences(exported) : exported;
}

const REFINED = "x-refined";

/** The fields of an object for which its schema checks more than its JSON Schema states; true if that may be any. */
export function refinedFields(schema: InputSchema): string[] | true {
  const { jsonSchema, vendor } = schema["~standard"];
  if (vendor !== "zod") return true;
  function override({ zodSchema, jsonSchema }: Part): void {
    const { type, coerce, checks = [] } = zodSchema._zod.def;
    const unstated = checks.some(({ _zod: { def } }) => /custom|overwrite/.test(def.check) || def.pattern?.flags);
    if (unstated || coerce || type === "pipe" || type === "custom" || jsonSchema.format) jsonSchema[REFINED] = true;
  }
  const libraryOptions = { unrepresentable: "any", override };
  const { properties, ...whole } = jsonSchema.input({ target: "draft-2020-12", libraryOptions });
  const isRefined = (part: unknown): boolean => JSON.stringify(part).includes(`"${REFINED}"`);
  return isRefined(whole) || Object.keys(Object(properties)).filter((key) => isRefined(Object(properties)[key]));
}

type ZodSchema = { _zod: { def: ZodDefinition } };
type Part = { zodSchema: ZodSchema; jsonSchema: Record<string, unknown> };

interface ZodDefinition {
  in?: ZodSchema;
  shape?: Record<string, ZodSchema>;
  type: string;
  coerce?: boolean;
  pattern?: RegExp;
  checks?: { _zod: { def: { check: string; pattern?: RegExp; error?(issue: object): unknown } } }[];
}

/** A pipe that begins with a transform is `z.preprocess`. */
const takesAnything = ({ _zod: { def } }: ZodSchema): boolean =>
  Boolean(def.coerce) || def.type === "catch" || def.in?._zod.def.type === "transform";

/** The check at enqueue must pass whatever the schema itself would; these are the places where zod's export does not. */
function neverStricter({ zodSchema, jsonSchema }: Part, secretsWithin: boolean): void {
  const { type, shape, pattern, checks = [] } = zodSchema._zod.def;
  const keepOnly = (...kept: string[]): void => {
    const dropped = Object.entries(jsonSchema).filter(
      ([key]) => ![...kept, "title", "description", "default", SECRET_KEYWORD, REACH_KEYWORD].includes(key),
    );
    for (const [key] of dropped) delete jsonSchema[key];
    // An `if` without a `then` refuses nothing, and still shows where the secrets are.
    if (secretsWithin && !jsonSchema[SECRET_KEYWORD]) jsonSchema.if = Object.fromEntries(dropped);
  };
  const rules = [{ check: "", pattern }, ...checks.map(({ _zod }) => _zod.def)];
  if (takesAnything(zodSchema)) keepOnly();
  else if (shape && Array.isArray(jsonSchema.required))
    jsonSchema.required = jsonSchema.required.filter((key: string) => shape[key]?._zod.def.type !== "catch");
  else if (type === "bigint") jsonSchema.type = "integer";
  // `trim` and its like change the value before the other checks see it, and a pattern loses its flags.
  else if (rules.some((rule) => rule.check === "overwrite" || rule.pattern?.flags)) keepOnly("type");
}

/** A refusal by the node can then have the author's words, and not a regular expression. */
function explainPatterns({ zodSchema, jsonSchema }: Part): void {
  const words = (zodSchema._zod.def.checks ?? []).flatMap(({ _zod: { def } }) => {
    // A message that is worked out from the value cannot be had here.
    const message = def.pattern && def.error?.length === 0 ? def.error({}) : undefined;
    return typeof message === "string" ? [[def.pattern?.source, message]] : [];
  });
  if (words.length > 0) jsonSchema[PATTERN_ERRORS_KEYWORD] = Object.fromEntries(words);
}
