import { SECRET_KEYWORD } from "../index.ts";

type Schema = Record<string, unknown>;

const REFERENCE = { properties: { secret: { type: "string" } }, required: ["secret"], additionalProperties: false };

export const marksSecrets = (schema: Schema): boolean => JSON.stringify(schema).includes(`"${SECRET_KEYWORD}":true`);

/** The schema as callers must meet it: where the activity gets a secret string, they may send `{secret: name}`. */
export function takingReferences(schema: Schema): Schema {
  return JSON.parse(JSON.stringify(schema), (_key, part: Schema | null) => {
    if (part?.[SECRET_KEYWORD] !== true) return part;
    const { [SECRET_KEYWORD]: _mark, $schema, $defs, title, description, default: usual, ...rules } = part;
    const { type = rules.anyOf ? undefined : "string", ...rest } = rules;
    const forms = { if: { type: "object" }, else: rest, ...REFERENCE };
    return {
      $schema,
      $defs,
      title,
      description,
      default: usual,
      [SECRET_KEYWORD]: true,
      type: type && [type, "object"].flat(),
      ...forms,
    };
  });
}
